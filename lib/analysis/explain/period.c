// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the period of a disturbance. Some of its occurrences fall between calls and are missed, and
 * each is known only to within its call. So it counts as periodic if most gaps between slow calls
 * are small multiples of one length.
 */

#include <math.h>

#include "analysis/explain/region_analysis.h"

#define MIN_GAPS 6
#define MAX_MULTIPLE 4
/* A gap fits within this share of the period. About a fifth of random gaps would fit. */
#define TOLERANCE 0.12
#define MIN_FITTING 0.7
/* The fitting gaps must fill this share of the time, apart from one pause. */
#define MIN_FILLED 0.6

/*
 * Puts the gaps between disturbances into analysis->numbers, and returns their number. It takes the
 * calls of at least @least_ns, and only those of one thread if @thread is a call. Calls that
 * overlap or follow each other closely were hit by the same disturbance.
 */
static size_t list_gaps(struct region_analysis *analysis, struct subset slow, double least_ns,
			const struct sampled_call *thread)
{
	double start_ns = NAN, end_ns = -INFINITY;
	size_t count = 0;

	array_for_each(at, &slow) {
		const struct sampled_call *hit = *at;

		if (length_of(hit) < least_ns ||
		    (thread && (hit->tid != thread->tid || hit->rank != thread->rank)))
			continue;
		/*
		 * The sample has left out calls like this one, so its gaps are not the true ones.
		 */
		if (hit->weight > 1)
			return 0;
		if (hit->begin_ns > end_ns + 1.5 * analysis->explanation->typical_ns) {
			if (!isnan(start_ns))
				analysis->numbers[count++] = hit->begin_ns - start_ns;
			start_ns = hit->begin_ns;
		}
		end_ns = fmax(end_ns, hit->begin_ns + length_of(hit));
	}
	return count;
}

/* Returns the mean period of the gaps that fit @guess_ns, or zero if too few do. */
static double fit_period_ns(const double *gaps_ns, size_t count, double guess_ns)
{
	double sum_ns = 0, nr_periods = 0, nr_fitting = 0, nr_single = 0, all_ns = 0,
	       longest_ns = 0;

	for (size_t i = 0; i < count; i++) {
		double multiple = rint(gaps_ns[i] / guess_ns);

		all_ns += gaps_ns[i];
		longest_ns = fmax(longest_ns, gaps_ns[i]);
		if (multiple < 1 || multiple > MAX_MULTIPLE ||
		    fabs(gaps_ns[i] - multiple * guess_ns) > TOLERANCE * guess_ns)
			continue;
		sum_ns += gaps_ns[i];
		nr_periods += multiple;
		nr_fitting++;
		nr_single += multiple == 1;
	}
	/* The guess is one of the gaps, so that gap is no evidence. */
	if (nr_fitting < MIN_GAPS || nr_fitting - 1 < MIN_FITTING * (double)(count - 1) ||
	    nr_single < nr_fitting / 3)
		return 0;
	/* The time slices within a task's bursts fit too, but they fill little of the time. */
	return sum_ns >= MIN_FILLED * (all_ns - longest_ns) ? sum_ns / nr_periods : 0;
}

static double period_of(struct region_analysis *analysis, size_t nr_gaps)
{
	static const double guesses[] = { 0.5, 0.25 };
	double period_ns = 0;

	for (size_t i = 0; nr_gaps >= MIN_GAPS && !period_ns && i < ARRAY_SIZE(guesses); i++)
		period_ns =
			fit_period_ns(analysis->numbers, nr_gaps,
				      statistics_nearest(analysis->numbers, nr_gaps, guesses[i]));
	/* Calls of one length would make any gaps look like multiples of that. */
	return period_ns > 4 * analysis->explanation->typical_ns ? period_ns : 0;
}

double find_period_ns(struct region_analysis *analysis, struct subset slow)
{
	double typical_ns = analysis->explanation->typical_ns, period_ns = 0;
	const struct sampled_call *middle = slow.items[slow.count / 2];
	static const double sizes[] = { 0.5, 0.9 };

	/* Smaller disturbances may hide the period. Each thread may have its own phase. */
	for (size_t i = 0; !period_ns && i < ARRAY_SIZE(sizes); i++) {
		double least_ns =
			(typical_ns + subset_quantile(analysis, slow, FIELD_LENGTH, sizes[i])) / 2;

		period_ns = period_of(analysis, list_gaps(analysis, slow, least_ns, NULL)) ?:
				    period_of(analysis,
					      list_gaps(analysis, slow, least_ns, middle));
	}
	return period_ns;
}
