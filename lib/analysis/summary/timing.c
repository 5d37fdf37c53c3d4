// SPDX-License-Identifier: GPL-2.0-or-later
/* Judges each region's times by the timer's noise, or without a sample of that by its cost. */

#include <math.h>
#include <stdlib.h>

#include "analysis/summary/parts.h"

/* Small regions are filtered together, in one pass that holds at most this many lengths. */
#define MAX_LENGTHS_TOGETHER (1UL << 21)

/* Finds the costliest of all ranks' timers. */
static void find_timer(struct summary *summary)
{
	const json_t *timer;
	size_t i;

	summary->timer = summary->run.timer;
	array_for_each(rank, &summary->run.ranks) {
		const json_t *settings = json_object_get(rank->manifest, "settings");

		summary->is_calibrated |= json_is_true(json_object_get(settings, "calibrate"));
		json_array_foreach(json_object_get(run_rank_end(rank), "timers"), i, timer) {
			double ns = verdict_cost_ns(
				json_number_value(json_object_get(timer, "overhead_ns")),
				json_number_value(json_object_get(timer, "step_ns")));

			if (ns <= summary->timer_cost_ns)
				continue;
			summary->timer_cost_ns = ns;
			summary->timer = json_get_text(timer, "name", NULL);
		}
	}
}

static bool can_filter(const struct region_summary *region)
{
	return region->timer_noise.values.count >= SUMMARY_MIN_TO_FILTER &&
	       region_recorded(region) >= SUMMARY_MIN_TO_FILTER;
}

static int filter_region(struct region_summary *region, struct sample *lengths, double cost_ns)
{
	struct filter_result *result;

	if (!lengths->values.count)
		return -ESTALE;
	result = sample_sort(lengths) ? NULL : filter_run(lengths, &region->timer_noise);
	if (!result)
		return -ENOMEM;
	region->verdict = verdict_of_filtered(result, &region->timer_noise, cost_ns);
	free(result);
	return 0;
}

/* Filters as many regions from *@next on as one pass can hold, and moves *@next past them. */
static int filter_some(struct summary *summary, size_t *next, struct sample *lengths,
		       struct sample **wanted)
{
	size_t first = *next;
	uint64_t count = 0;
	int err;

	for (; *next < summary->regions.count; ++*next) {
		const struct region_summary *region = &summary->regions.items[*next];

		if (!can_filter(region))
			continue;
		if (count && count + region_recorded(region) > MAX_LENGTHS_TOGETHER)
			break;
		count += region_recorded(region);
		wanted[*next] = &lengths[*next];
	}

	err = count ? summary_collect_lengths(summary, wanted) : 0;
	for (size_t i = first; i < *next; i++) {
		if (!err && wanted[i])
			err = filter_region(&summary->regions.items[i], wanted[i],
					    summary->timer_cost_ns);
		free(lengths[i].values.items);
		wanted[i] = NULL;
	}
	return err;
}

static int filter_regions(struct summary *summary)
{
	struct sample *lengths = calloc(summary->regions.count + 1, sizeof(*lengths));
	struct sample **wanted = calloc(summary->regions.count + 1, sizeof(struct sample *));
	int err = lengths && wanted ? 0 : -ENOMEM;

	for (size_t next = 0; !err && next < summary->regions.count;)
		err = filter_some(summary, &next, lengths, wanted);
	free(lengths);
	free(wanted);
	return err;
}

int summarise_verdicts(struct summary *summary)
{
	int err;

	find_timer(summary);
	err = filter_regions(summary);
	array_for_each(region, &summary->regions) {
		if (!region_recorded(region))
			region->verdict = (struct verdict){ .error_ns = NAN,
							    .filtered_error_ns = NAN };
		else if (!can_filter(region))
			region->verdict = verdict_of_unfiltered(region->distribution.median,
								&region->timer_noise,
								summary->timer_cost_ns);

		/*
		 * The timer's least cost can show that a region is too short, but not the opposite.
		 */
		if (!summary->is_calibrated && region->verdict.kind == VERDICT_TRUSTED)
			region->verdict.kind = VERDICT_NONE;
	}
	return err;
}
