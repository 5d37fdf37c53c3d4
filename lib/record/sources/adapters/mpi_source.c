// SPDX-License-Identifier: GPL-2.0-or-later
/* The source of "perfvar run --mpi", which has the command load the adapter for MPI. */

#include "record/sampler.h"
#include "record/sources/adapters/preload.h"

static int prepare_mpi(struct source *source, struct error *error)
{
	if (!source->sampler->settings->wraps_mpi)
		return 0;
	return preload_add("libperfvar-mpi.so", "--mpi", error);
}

const struct source_ops mpi_source = {
	.prepare = prepare_mpi,
};
