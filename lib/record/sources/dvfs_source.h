/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source that applies a frequency policy to the target's CPUs, and records its decisions. */
#ifndef PERFVAR_RECORD_SOURCES_DVFS_SOURCE_H
#define PERFVAR_RECORD_SOURCES_DVFS_SOURCE_H

#include "dvfs/dvfs.h"
#include "record/source.h"

extern const struct source_ops dvfs_source;

/* Returns the frequency control of a dvfs_source, so that a sink can receive its decisions. */
struct dvfs *dvfs_of_source(const struct source *source);

#endif /* PERFVAR_RECORD_SOURCES_DVFS_SOURCE_H */
