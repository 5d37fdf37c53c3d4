// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds out whether a region's lengths fall into separate groups, or modes. */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MIN_CALLS_FOR_MODES 50
/* A mode holds at least MIN_MODE percent of the calls, and a gap between two holds GAP percent. */
#define MIN_MODE 8
#define GAP 3
#define MIN_GAP_FACTOR 1.25
/*
 * Close modes count if calls switch between them at this share of the rate that chance would give.
 */
#define MIN_ALTERNATION 0.3

static int by_length(const void *left, const void *right)
{
	double a = length_of(*(struct sampled_call *const *)left);
	double b = length_of(*(struct sampled_call *const *)right);

	return (a > b) - (a < b);
}

static double percentile_ns(struct subset sorted, size_t percent)
{
	return fmax(length_of(sorted.items[percent * (sorted.count - 1) / 100]), 1);
}

static double log_span(struct subset sorted, size_t from, size_t to)
{
	return log(percentile_ns(sorted, to) / percentile_ns(sorted, from));
}

/*
 * Returns whether a gap starts at the percentile @at. The few calls in a gap span a wider range of
 * lengths than do the more numerous calls on each side of it, and more than the timer's error.
 */
static bool is_gap(const struct region_analysis *analysis, struct subset sorted, size_t at)
{
	double gap = log_span(sorted, at, at + GAP);

	return gap > log(MIN_GAP_FACTOR) && gap > 3 * log_span(sorted, at - MIN_MODE + 2, at) &&
	       gap > 3 * log_span(sorted, at + GAP, at + GAP + MIN_MODE - 3) &&
	       !(percentile_ns(sorted, at + GAP) - percentile_ns(sorted, at) <
		 4 * analysis->summary->timer_cost_ns);
}

static bool alternates(const struct region_analysis *analysis, double border_ns, double slow_share)
{
	double nr_changes = 0;

	for (size_t i = 1; i < analysis->uniform.count; i++)
		nr_changes += (length_of(analysis->uniform.items[i]) > border_ns) !=
			      (length_of(analysis->uniform.items[i - 1]) > border_ns);
	return nr_changes >= MIN_ALTERNATION * 2 * slow_share * (1 - slow_share) *
				     (double)analysis->uniform.count;
}

/* Returns the number of modes. @starts gets the index at which each starts, and then the end. */
static size_t split_modes(const struct region_analysis *analysis, struct subset sorted,
			  size_t starts[EXPLAIN_MAX_MODES + 1])
{
	size_t count = 1, next = 0;

	starts[0] = 0;
	for (size_t at = MIN_MODE - 2; at + GAP + MIN_MODE - 2 <= 100 && count < EXPLAIN_MAX_MODES;
	     at++) {
		double border_ns =
			sqrt(percentile_ns(sorted, at) * percentile_ns(sorted, at + GAP));

		if (!is_gap(analysis, sorted, at) ||
		    (log_span(sorted, at - 1, at + GAP + 1) < log(MIN_PHASE_FACTOR) &&
		     !alternates(analysis, border_ns, (double)at / 100)))
			continue;
		while (next + 1 < sorted.count && length_of(sorted.items[next]) < border_ns)
			next++;
		if (next > starts[count - 1])
			starts[count++] = next;
		at += GAP;
	}
	starts[count] = sorted.count;
	return count;
}

void find_modes(struct region_analysis *analysis)
{
	struct subset sorted = unexplained_calls(analysis);
	size_t starts[EXPLAIN_MAX_MODES + 1], count;
	struct finding finding;

	if (sorted.count < MIN_CALLS_FOR_MODES)
		return;
	qsort(sorted.items, sorted.count, sizeof(void *), by_length);
	count = split_modes(analysis, sorted, starts);
	if (count < 2)
		return;

	finding = finding_of_contrast(analysis, PATTERN_MODES,
				      subset_slice(sorted, starts[1], sorted.count),
				      subset_slice(sorted, 0, starts[1]));
	for (finding.nr_modes = 0; finding.nr_modes < count; finding.nr_modes++) {
		struct subset mode = subset_slice(sorted, starts[finding.nr_modes],
						  starts[finding.nr_modes + 1]);

		finding.modes[finding.nr_modes] =
			(struct mode){ percentile_ns(mode, 50),
				       (double)mode.count / (double)analysis->uniform.count };
	}
	if (finding_keep(analysis, &finding, subset_slice(sorted, starts[1], sorted.count),
			 MIN_PATTERN_LOSS))
		array_for_each(at, &analysis->all)
			(*at)->is_explained |= length_of(*at) < 1.5 * finding.modes[count - 1].ns;
}
