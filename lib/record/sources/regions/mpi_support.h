/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The recorder's part in --mpi. The roll is a file in the run folder in which each rank marks that
 * it has the adapter, as runfile/mpi_regions.h describes.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_MPI_SUPPORT_H
#define PERFVAR_RECORD_SOURCES_REGIONS_MPI_SUPPORT_H

#include "record/folder.h"
#include "record/sources/regions/collector.h"
#include "record/target/target.h"

/* Tells a target that has not executed yet where the roll is. */
void mpi_support_name_roll(struct target *target, const struct folder *folder);

/* Removes the roll at the end of a rank's run. */
void mpi_support_remove_roll(const struct target *target, const struct folder *folder);

/* Notes that no MPI regions came although @wraps_mpi is set, or that several ranks were mixed. */
void mpi_support_add_notes(const struct collector *collector, bool wraps_mpi);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_MPI_SUPPORT_H */
