// SPDX-License-Identifier: GPL-2.0-or-later
/* Judges each region's times by the timer's noise, or else by its cost. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/summary/summary.h"
#include "base/json.h"

/* The worst of all ranks' timers. */
static void find_timer(struct run *run)
{
	const json_t *timer;
	size_t i;

	run->timer_cost_ns = NAN;
	array_for_each(writer, &run->writers) {
		run->is_calibrated |=
			json_is_true(json_object_get(json_object_get(writer->manifest, "settings"),
						     "calibrate"));

		json_array_foreach(json_object_get(json_object_get(writer->manifest, "end"),
						   "timers"),
				   i, timer) {
			double ns = verdict_cost_ns(
				json_number_value(json_object_get(timer, "overhead_ns")),
				json_number_value(json_object_get(timer, "step_ns")));

			if (ns <= run->timer_cost_ns)
				continue;
			run->timer_cost_ns = ns;
			run->timer = json_get_text(timer, "name", NULL);
		}
	}
}

static int filter_region(struct run_region *region, double cost_ns)
{
	const struct sample *noise = &region->timer_noise;
	struct filter_result *result = NULL;
	struct sample lengths = { 0 };

	if (!sample_add_all(&lengths, region->lengths_ns.items, region->lengths_ns.count) &&
	    !sample_sort(&lengths))
		result = filter_run(&lengths, noise);
	if (result)
		region->verdict = verdict_of_filtered(result, noise, cost_ns);
	free(lengths.values.items);
	free(result);
	return result ? 0 : -ENOMEM;
}

int run_judge_timing(struct run *run)
{
	find_timer(run);
	array_for_each(region, &run->regions) {
		region->verdict = (struct verdict){ .error_ns = NAN, .filtered_error_ns = NAN };
		if (!region->lengths_ns.count)
			continue;
		if (region->timer_noise.values.count && sample_sort(&region->timer_noise))
			return -ENOMEM;

		if (region->timer_noise.values.count < RUN_MIN_TO_FILTER ||
		    region->lengths_ns.count < RUN_MIN_TO_FILTER)
			region->verdict = verdict_of_unfiltered(region->distribution.median,
								&region->timer_noise,
								run->timer_cost_ns);
		else if (filter_region(region, run->timer_cost_ns))
			return -ENOMEM;

		/* The cost at best can only condemn. */
		if (!run->is_calibrated && region->verdict.kind == VERDICT_TRUSTED)
			region->verdict.kind = VERDICT_NONE;
	}
	return 0;
}
