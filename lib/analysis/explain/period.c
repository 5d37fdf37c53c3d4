// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Disturbances are periodic if most gaps between them are small multiples of one length. Some
 * are missed, since they fall between calls; and each is known only to within its call.
 */

#include <math.h>

#include "analysis/explain/region_analysis.h"

#define MIN_GAPS 6
#define MAX_MULTIPLE 4
/* Of the period. Random gaps would fit in about a fifth of the cases. */
#define TOLERANCE 0.12
#define MIN_FITTING 0.7

/* Calls that overlap or follow each other closely were hit by the same disturbance. */
static size_t list_gaps(struct inquiry *inquiry, struct subset slow, double least_ns,
			const struct sighting *thread)
{
	double start_ns = NAN, end_ns = -INFINITY;
	size_t count = 0;

	array_for_each(at, &slow) {
		const struct sighting *hit = *at;

		if (length_of(hit) < least_ns ||
		    (thread && (hit->tid != thread->tid || hit->writer != thread->writer)))
			continue;
		/* The sample has left some out. */
		if (hit->weight > 1)
			return 0;
		if (hit->begin_ns > end_ns + 1.5 * inquiry->explanation->typical_ns) {
			if (!isnan(start_ns))
				inquiry->numbers[count++] = hit->begin_ns - start_ns;
			start_ns = hit->begin_ns;
		}
		end_ns = fmax(end_ns, hit->begin_ns + length_of(hit));
	}
	return count;
}

/* The mean period of the gaps that fit @guess_ns, if enough do. */
static double fit_period_ns(const double *gaps_ns, size_t count, double guess_ns)
{
	double sum_ns = 0, nr_periods = 0, nr_fitting = 0, nr_single = 0;

	for (size_t i = 0; i < count; i++) {
		double multiple = rint(gaps_ns[i] / guess_ns);

		if (multiple < 1 || multiple > MAX_MULTIPLE ||
		    fabs(gaps_ns[i] - multiple * guess_ns) > TOLERANCE * guess_ns)
			continue;
		sum_ns += gaps_ns[i];
		nr_periods += multiple;
		nr_fitting++;
		nr_single += multiple == 1;
	}
	/* One gap is the guess itself. */
	if (nr_fitting < MIN_GAPS || nr_fitting - 1 < MIN_FITTING * (double)(count - 1) ||
	    nr_single < nr_fitting / 3)
		return 0;
	return sum_ns / nr_periods;
}

static double period_of(struct inquiry *inquiry, size_t nr_gaps)
{
	static const double guesses[] = { 0.5, 0.25 };
	double period_ns = 0;

	for (size_t i = 0; nr_gaps >= MIN_GAPS && !period_ns && i < ARRAY_SIZE(guesses); i++)
		period_ns = fit_period_ns(inquiry->numbers, nr_gaps,
					  numbers_quantile(inquiry->numbers, nr_gaps, guesses[i]));
	/* Calls of one length would make any gaps look like multiples of that. */
	return period_ns > 4 * inquiry->explanation->typical_ns ? period_ns : 0;
}

double find_period_ns(struct inquiry *inquiry, struct subset slow)
{
	double typical_ns = inquiry->explanation->typical_ns, period_ns = 0;
	const struct sighting *middle = slow.items[slow.count / 2];
	static const double sizes[] = { 0.5, 0.9 };

	/* Smaller disturbances of the same kind may lie between. Each CPU may have its own beat. */
	for (size_t i = 0; !period_ns && i < ARRAY_SIZE(sizes); i++) {
		double least_ns =
			(typical_ns + subset_quantile(inquiry, slow, FIELD_LENGTH, sizes[i])) / 2;

		period_ns = period_of(inquiry, list_gaps(inquiry, slow, least_ns, NULL)) ?:
				    period_of(inquiry, list_gaps(inquiry, slow, least_ns, middle));
	}
	return period_ns;
}
