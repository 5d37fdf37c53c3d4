// SPDX-License-Identifier: GPL-2.0-or-later
/* Yuen's test: a t-test on trimmed means, so that a disturbed run or two cost little. */

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "analysis/compare/change.h"

/* Of this many runs, one is trimmed from each end. */
#define RUNS_PER_TRIM 5
#define MIN_RUNS_FOR_TRIM 7
#define MIN_PAIRS 4
/* As sure as the assumed deviation is taken to be. */
#define ASSUMED_FREEDOM 30
#define MAX_RUNS_NEEDED 10000

struct mean {
	double value, variance, freedom;
};

static struct mean trimmed_mean(struct draws draws)
{
	size_t cut = draws.count < MIN_RUNS_FOR_TRIM ? 0 : draws.count / RUNS_PER_TRIM;
	double kept = (double)(draws.count - 2 * cut), sum = 0, clamped_sum = 0, squares = 0;
	double least, most;

	if (draws.count == 1)
		return (struct mean){ *draws.logs,
				      pow(hypot(CHANGE_ASSUMED_DEVIATION, draws.within), 2),
				      ASSUMED_FREEDOM };
	gsl_sort(draws.logs, 1, draws.count);
	least = draws.logs[cut];
	most = draws.logs[draws.count - 1 - cut];
	for (size_t i = cut; i < draws.count - cut; i++)
		sum += draws.logs[i];
	clamped_sum = sum + (double)cut * (least + most);
	for (size_t i = 0; i < draws.count; i++)
		squares += pow(fmin(fmax(draws.logs[i], least), most) -
				       clamped_sum / (double)draws.count,
			       2);
	return (struct mean){ sum / kept, squares / kept / (kept - 1), kept - 1 };
}

static struct mean difference(struct draws a, struct draws b, bool is_paired)
{
	struct mean first, second;
	double variance;

	if (is_paired && a.count == b.count && a.count >= MIN_PAIRS) {
		for (size_t i = 0; i < b.count; i++)
			b.logs[i] -= a.logs[i];
		return trimmed_mean(b);
	}
	first = trimmed_mean(a);
	second = trimmed_mean(b);
	variance = first.variance + second.variance;
	return (struct mean){ second.value - first.value, variance,
			      variance ? pow(variance, 2) /
						 (pow(first.variance, 2) / first.freedom +
						  pow(second.variance, 2) / second.freedom) :
					 1 };
}

static double reach_of(struct mean mean, double confidence)
{
	return gsl_cdf_tdist_Pinv((1 + confidence) / 2, mean.freedom) * sqrt(mean.variance);
}

/* Until the interval would leave out zero or fit the tolerance, if the estimate stays. */
static size_t runs_needed(struct mean mean, size_t count, struct change_rules rules)
{
	double wanted = fmax(fabs(mean.value), log1p(rules.tolerance) - fabs(mean.value));
	size_t needed = count < MIN_PAIRS ? MIN_PAIRS : count + 1;

	for (; needed < MAX_RUNS_NEEDED; needed += 1 + needed / 10) {
		double growth = (double)needed / (double)count;
		struct mean later = { mean.value, mean.variance / growth,
				      fmin(mean.freedom * growth, 2 * ((double)needed - 1)) };

		if (reach_of(later, rules.confidence) < wanted)
			return needed;
	}
	return MAX_RUNS_NEEDED;
}

struct change change_judge(struct draws a, struct draws b, struct change_rules rules)
{
	struct mean mean = difference(a, b, rules.is_paired);
	double reach = reach_of(mean, rules.confidence);
	struct change change = { .estimate = expm1(mean.value),
				 .low = expm1(mean.value - reach),
				 .high = expm1(fmin(mean.value + reach, 100)) };

	if (change.low >= -rules.tolerance && change.high <= rules.tolerance)
		change.verdict = CHANGE_SAME;
	else if (change.low > 0 || change.high < 0)
		change.verdict = change.low > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
	else
		change.nr_runs_needed = runs_needed(mean, a.count < b.count ? a.count : b.count,
						    rules);
	return change;
}

const char *change_verdict_name(enum change_verdict verdict)
{
	static const char *const names[] = { "inconclusive", "same", "faster", "slower" };

	return names[verdict];
}
