// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The source of "perfvar run --openmp". It has the command load the adapter for OpenMP, and says
 * why if that has recorded nothing.
 */

#include <stdlib.h>
#include <strings.h>

#include "record/sources/adapters/adapters_source.h"
#include "record/sources/adapters/preload.h"
#include "runfile/openmp_regions.h"

static int prepare_openmp(struct source *source, struct error *error)
{
	if (!source->sampler->settings->wraps_openmp)
		return 0;
	return preload_add("libperfvar-openmp.so", "--openmp", error);
}

static int open_openmp(struct source *source, struct error *error)
{
	return source->sampler->settings->wraps_openmp ? 0 : SOURCE_UNUSED;
}

/* A note of the adapter's on the same subject says more, and is kept in place of these. */
static void finish_openmp(struct source *source, uint64_t end_ns)
{
	struct notes *missing = source->sampler->missing;

	if (source->sampler->settings->is_explaining ||
	    adapters_have_found(source->sampler, OPENMP_FOUND) ||
	    notes_find_kind(missing, NOTE_PRELOAD))
		return;
	if (!strcasecmp(getenv("OMP_TOOL") ?: "", "disabled"))
		notes_add(
			missing, NOTE_ABSENT, OPENMP_SUBJECT,
			"no parallel construct was seen, and OMP_TOOL=disabled keeps LLVM's and Intel's runtimes from reporting theirs; fix: unset OMP_TOOL");
	else
		notes_add(
			missing, NOTE_ABSENT, OPENMP_SUBJECT,
			"no parallel construct was seen; the program may not have reached one, may have its OpenMP runtime linked in statically or use one that is neither libgomp nor has OMPT, or may clear LD_PRELOAD");
}

const struct source_ops openmp_source = {
	.prepare = prepare_openmp,
	.open = open_openmp,
	.finish = finish_openmp,
};
