// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Yuen's test: a t-test on trimmed means, so that a disturbed run or two cost little. If more are
 * disturbed, the faster halves of the runs may still show a change, since other load only adds
 * time.
 */

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "analysis/compare/change.h"

/* For every five runs, one is trimmed from each end. */
#define RUNS_PER_TRIM 5
#define MIN_RUNS_FOR_TRIM 7
#define MIN_PAIRS 4
#define MIN_RUNS_FOR_HALVES 8
/* The test of the faster halves gets this share of the chance of a false alarm. */
#define HALVES_RISK 0.25
/* The assumed deviation is trusted as if it had this many degrees of freedom. */
#define ASSUMED_FREEDOM 30
#define MAX_RUNS_NEEDED 10000

struct mean {
	double value, variance, freedom;
};

/* Sorts the draws, and leaves out the @low lowest and the @high highest. */
static struct mean trimmed_mean(struct draws draws, size_t low, size_t high)
{
	double kept = (double)(draws.count - low - high), sum = 0, squares = 0;
	double least, most, clamped_mean;

	if (draws.count == 1)
		return (struct mean){ *draws.logs,
				      pow(hypot(CHANGE_ASSUMED_DEVIATION, draws.within), 2),
				      ASSUMED_FREEDOM };
	gsl_sort(draws.logs, 1, draws.count);
	least = draws.logs[low];
	most = draws.logs[draws.count - 1 - high];
	for (size_t i = low; i < draws.count - high; i++)
		sum += draws.logs[i];
	clamped_mean = (sum + (double)low * least + (double)high * most) / (double)draws.count;
	for (size_t i = 0; i < draws.count; i++)
		squares += pow(fmin(fmax(draws.logs[i], least), most) - clamped_mean, 2);
	return (struct mean){ sum / kept, squares / kept / (kept - 1), kept - 1 };
}

static struct mean middle_mean(struct draws draws)
{
	size_t cut = draws.count < MIN_RUNS_FOR_TRIM ? 0 : draws.count / RUNS_PER_TRIM;

	return trimmed_mean(draws, cut, cut);
}

/* Returns the second mean less the first, with Welch's degrees of freedom. */
static struct mean difference(struct mean first, struct mean second)
{
	double variance = first.variance + second.variance;
	double spread = pow(first.variance, 2) / first.freedom +
			pow(second.variance, 2) / second.freedom;

	return (struct mean){ second.value - first.value, variance,
			      spread ? pow(variance, 2) / spread : 1 };
}

static struct mean difference_of_middles(struct draws a, struct draws b, bool is_paired,
					 double *spare)
{
	if (!is_paired || a.count != b.count || a.count < MIN_PAIRS)
		return difference(middle_mean(a), middle_mean(b));
	for (size_t i = 0; i < b.count; i++)
		spare[i] = b.logs[i] - a.logs[i];
	return middle_mean((struct draws){ .logs = spare, .count = b.count });
}

static double reach_of(struct mean mean, double confidence)
{
	return gsl_cdf_tdist_Pinv((1 + confidence) / 2, mean.freedom) * sqrt(mean.variance);
}

/* Returns the runs with which this estimate would be told from zero, or fit the tolerance. */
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

static struct change change_of(struct mean mean, double confidence, double tolerance)
{
	double reach = reach_of(mean, confidence);
	struct change change = { .estimate = expm1(mean.value),
				 .low = expm1(mean.value - reach),
				 .high = expm1(fmin(mean.value + reach, 100)) };

	if (change.low >= -tolerance && change.high <= tolerance)
		change.verdict = CHANGE_SAME;
	else if (change.low > 0 || change.high < 0)
		change.verdict = change.low > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
	return change;
}

struct change change_judge(struct draws a, struct draws b, struct change_rules rules, double *spare)
{
	size_t count = a.count < b.count ? a.count : b.count;
	double risk = 1 - rules.confidence,
	       second_risk = count < MIN_RUNS_FOR_HALVES ? 0 : HALVES_RISK * risk;
	struct mean mean = difference_of_middles(a, b, rules.is_paired, spare);
	struct change change = change_of(mean, 1 - risk + second_risk, rules.tolerance), halves;

	if (change.verdict)
		return change;
	change.nr_runs_needed = runs_needed(mean, count, rules);
	if (!second_risk)
		return change;

	/*
	 * The faster halves can show a change but not rule one out, since it may be in the others.
	 */
	halves = change_of(difference(trimmed_mean(a, 0, a.count / 2),
				      trimmed_mean(b, 0, b.count / 2)),
			   1 - second_risk, rules.tolerance);
	if (halves.verdict >= CHANGE_FASTER && halves.estimate >= change.low &&
	    halves.estimate <= change.high)
		return halves;
	return change;
}

const char *change_verdict_name(enum change_verdict verdict)
{
	static const char *const names[] = { "inconclusive", "same", "faster", "slower" };

	return names[verdict];
}
