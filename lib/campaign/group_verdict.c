// SPDX-License-Identifier: GPL-2.0-or-later
/* Compares the steps of a group's timers, pair by pair, and names how well they agree. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/compare/change.h"
#include "campaign/group_verdict.h"

/* These limits are TacVar's. */
#define STABLE_SPREAD 0.05
#define SENSITIVE_SPREAD 0.25
#define HEAVY_VARIATION 0.3

/* Puts the logarithms of the runs' median steps into @logs. A median of zero counts as 0.5 ns. */
static struct draws draws_of(const struct result *result, double *logs)
{
	for (size_t i = 0; i < result->run_medians.values.count; i++)
		logs[i] = log(fmax(result->run_medians.values.items[i], 0.5));
	return (struct draws){ .logs = logs, .count = result->run_medians.values.count };
}

/*
 * Returns the largest relative difference between two timers, and sets @verdict's interval for it.
 * @scratch has room for three times @most_runs values.
 */
static double compare_timers(struct group_verdict *verdict, const struct result *first,
			     const struct result *end, size_t most_runs, double *scratch)
{
	double nr_pairs = (double)verdict->nr_timers * (double)(verdict->nr_timers - 1) / 2,
	       largest = 0;
	/*
	 * The chance of an error is divided among the pairs of timers (Bonferroni's correction).
	 * Runs are paired, since each repeat runs every timer once, and its runs are close in time.
	 */
	struct change_rules rules = { STABLE_SPREAD, 1 - (1 - CHANGE_CONFIDENCE) / nr_pairs, true };

	for (const struct result *a = first; a < end; a++) {
		for (const struct result *b = first; b < end; b++) {
			struct change change;

			if (a == b || !a->steps.values.count || !b->steps.values.count)
				continue;
			change = change_judge(draws_of(a, scratch),
					      draws_of(b, scratch + most_runs), rules,
					      scratch + 2 * most_runs);
			largest = fmax(largest, change.estimate);
			verdict->least_spread = fmax(verdict->least_spread, fmax(change.low, 0));
			verdict->most_spread = fmax(verdict->most_spread, change.high);
		}
	}
	return largest;
}

/* Names a difference with the interval from @least to @most. An interval of NAN is inconclusive. */
static const char *name_agreement(double least, double estimate, double most)
{
	if (most < STABLE_SPREAD)
		return "timer-stable";
	if (!(least >= STABLE_SPREAD))
		return "inconclusive";
	return estimate > SENSITIVE_SPREAD ? "timer-sensitive" : NULL;
}

static int judge_agreement(struct group_verdict *verdict, const struct result *first,
			   const struct result *end)
{
	double *scratch, estimate = NAN;
	size_t most_runs = 0;

	verdict->nr_runs = SIZE_MAX;
	for (const struct result *result = first; result < end; result++) {
		if (!result->steps.values.count)
			continue;
		verdict->nr_runs = MIN(verdict->nr_runs, result->run_medians.values.count);
		most_runs = MAX(most_runs, result->run_medians.values.count);
	}
	if (verdict->nr_timers < 2)
		return 0;

	/*
	 * TacVar's own trees have one run of each timer, and so no interval. They get the verdict
	 * that TacVar gave them, and the printed text warns that it is inconclusive.
	 */
	if (first->is_from_tacvar) {
		verdict->agreement = name_agreement(verdict->spread, verdict->spread,
						    verdict->spread);
		return 0;
	}
	scratch = calloc(3 * most_runs + 1, sizeof(*scratch));
	if (!scratch)
		return -ENOMEM;
	if (verdict->nr_runs > 1)
		estimate = compare_timers(verdict, first, end, most_runs, scratch);
	verdict->agreement = name_agreement(verdict->least_spread, estimate, verdict->most_spread);
	free(scratch);
	return 0;
}

int group_verdict_find(struct group_verdict *verdict, const struct result *first,
		       const struct result *end)
{
	double least = INFINITY, most = 0, sum = 0;
	struct sample variations = { 0 };
	int err = 0;

	for (const struct result *result = first; !err && result < end; result++) {
		double median;

		if (!result->steps.values.count)
			continue;
		median = sample_quantile(&result->steps, 0.5);
		least = fmin(least, median);
		most = fmax(most, median);
		sum += median;
		err = sample_add(&variations, results_variation(&result->steps));
	}

	*verdict = (struct group_verdict){ .nr_timers = variations.values.count,
					   .least_spread = NAN,
					   .most_spread = NAN };
	err = err ?: sample_sort(&variations);
	if (!err && verdict->nr_timers) {
		verdict->spread = sum > 0 ? (most - least) * (double)verdict->nr_timers / sum : 0;
		verdict->variation = sample_quantile(&variations, 0.5);
		verdict->is_heavy_tailed = verdict->variation > HEAVY_VARIATION;
	}
	free(variations.values.items);
	return err ?: judge_agreement(verdict, first, end);
}
