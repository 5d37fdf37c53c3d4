// SPDX-License-Identifier: GPL-2.0-or-later
/* The source of "perfvar run --openmp", which has the command load the adapter for OpenMP. */

#include "record/sampler.h"
#include "record/sources/adapters/preload.h"

static int prepare_openmp(struct source *source, struct error *error)
{
	if (!source->sampler->settings->wraps_openmp)
		return 0;
	return preload_add("libperfvar-openmp.so", "--openmp", error);
}

const struct source_ops openmp_source = {
	.prepare = prepare_openmp,
};
