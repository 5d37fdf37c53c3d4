// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the decoders whose items are wanted, and hands each item to the accumulators. */

#include <stdlib.h>

#include "runfile/read/decoder.h"

bool scan_wants(const struct scan *scan, unsigned int kinds)
{
	for (struct accumulator *const *each = scan->accumulators; *each; each++)
		if ((*each)->kinds & kinds)
			return true;
	return false;
}

int scan_emit(const struct scan *scan, const struct item *item)
{
	int err = 0;

	for (struct accumulator *const *each = scan->accumulators; !err && *each; each++)
		if ((*each)->kinds & item->kind)
			err = (*each)->take(*each, item);
	return err;
}

ssize_t scan_add_region(const struct scan *scan, const char *key, const char *name)
{
	struct run *run = scan->run;
	struct run_region *region;
	char *copy, *label;

	/* The accumulators of a later scan have a place only for the regions of the first. */
	if (!scan->is_first)
		return -ESTALE;
	copy = strdup(name);
	label = site_labels_apply(&run->sites, name);
	region = copy && label ? array_push(&run->regions) : NULL;
	if (!region) {
		free(copy);
		free(label);
		return -ENOMEM;
	}
	region->name = copy;
	region->label = label;
	return map_put(&run->region_indices, key, run->regions.count - 1) ?:
		       (ssize_t)run->regions.count - 1;
}

int run_scan_rank(struct scan *scan, const struct run_rank *rank)
{
	struct run *run = scan->run;
	int err = 0;

	for (const struct decoder_ops *const *each = run->format->decoders; !err && *each; each++)
		if (scan_wants(scan, (*each)->kinds))
			err = (*each)->decode(scan, &run->ranks.items[run_rank_index(run, rank)]);
	return err;
}

int run_scan(struct scan *scan)
{
	int err = 0;

	array_for_each(rank, &scan->run->ranks)
		err = err ?: run_scan_rank(scan, rank);
	return err;
}

int run_rescan(struct run *run, const struct run_rank *rank, struct accumulator *accumulator)
{
	struct accumulator *const list[] = { accumulator, NULL };
	struct scan scan = { run, list };

	return rank ? run_scan_rank(&scan, rank) : run_scan(&scan);
}
