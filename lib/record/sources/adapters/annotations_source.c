// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The source of "perfvar run --annotations", which has the command load the adapter for
 * annotations.
 */

#include "record/sampler.h"
#include "record/sources/adapters/preload.h"

static int prepare_annotations(struct source *source, struct error *error)
{
	if (!source->sampler->settings->takes_annotations)
		return 0;
	return preload_add("libperfvar-annotations.so", "--annotations", error);
}

const struct source_ops annotations_source = {
	.prepare = prepare_annotations,
};
