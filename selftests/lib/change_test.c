// SPDX-License-Identifier: GPL-2.0-or-later
/* The verdicts on sets of runs whose true change is known. */

#include <gsl/gsl_randist.h>

#include "analysis/compare/change.h"
#include "common.h"

#define RUNS 10
#define TRIALS 4000

static double spare[RUNS];

/* Runs vary by 2%, one in ten is disturbed, and the machine's speed wanders between pairs. */
static struct change trial(gsl_rng *random, double change, double wander, bool is_paired)
{
	double logs[2][RUNS], level = 0;

	for (int run = 0; run < RUNS; run++) {
		level += gsl_ran_gaussian(random, wander);
		for (int side = 0; side < 2; side++)
			logs[side][run] =
				level + side * log1p(change) + gsl_ran_gaussian(random, 0.02) +
				(gsl_rng_uniform(random) < 0.1 ? gsl_ran_exponential(random, 0.2) :
								 0);
	}
	return change_judge((struct draws){ logs[0], RUNS }, (struct draws){ logs[1], RUNS },
			    (struct change_rules){ 0.02, 0.95, is_paired }, spare);
}

TEST(intervals_cover_the_truth_and_ten_percent_is_found)
{
	gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);

	for (int is_paired = 0; is_paired < 2; is_paired++) {
		double nr_covered = 0, nr_found = 0, nr_alarms = 0;

		for (int i = 0; i < TRIALS; i++) {
			struct change change = trial(random, 0.1, 0.1 * is_paired, is_paired);

			nr_covered += change.low <= 0.1 && 0.1 <= change.high;
			nr_found += change.verdict == CHANGE_SLOWER;
			nr_alarms += trial(random, 0, 0.1 * is_paired, is_paired).verdict >=
				     CHANGE_FASTER;
		}
		EXPECT_NEAR(0.955, nr_covered / TRIALS, 0.02);
		EXPECT_NEAR(0.03, nr_alarms / TRIALS, 0.025);
		EXPECT_NEAR(1, nr_found / TRIALS, 0.1);
	}
	gsl_rng_free(random);
}

TEST(few_runs_get_welchs_interval_and_the_repeats_that_would_decide)
{
	double a[] = { -0.1, 0, 0.1 }, b[] = { 0, 0.1, 0.2 };
	struct change change = change_judge((struct draws){ a, 3 }, (struct draws){ b, 3 },
					    (struct change_rules){ 0.02, 0.95 }, spare);

	/* t is 2.776 with 4 degrees of freedom, and first below sqrt(n / 2) at 10 runs. */
	EXPECT_NEAR(0.1 + 2.776 * sqrt(0.02 / 3), log1p(change.high), 1e-4);
	EXPECT_EQ(CHANGE_INCONCLUSIVE, change.verdict);
	EXPECT_NEAR(10, change.nr_runs_needed, 1);
}

TEST(a_sure_change_within_the_tolerance_is_the_same)
{
	double a[] = { 0, 0.001, 0.002 }, b[] = { 0.01, 0.011, 0.012 };
	struct draws first = { a, 3 }, second = { b, 3 };

	EXPECT_EQ(CHANGE_SAME,
		  change_judge(first, second, (struct change_rules){ 0.02, 0.95 }, spare).verdict);
	EXPECT_EQ(CHANGE_FASTER,
		  change_judge(second, first, (struct change_rules){ 0.005, 0.95 }, spare).verdict);
}

TEST(the_faster_runs_show_a_change_through_bursts_of_load_but_never_rule_one_out)
{
	double a[] = { 0, 0.3, 0.001, 0.002, 0.4, 0.003, 0.3, 0.004, 0.005, 0.3 }, b[RUNS], c[RUNS];
	struct change_rules rules = { 0.02, 0.95 };

	for (int run = 0; run < RUNS; run++) {
		b[run] = a[run] + log(1.1);
		c[run] = run / 1e3;
	}
	EXPECT_EQ(CHANGE_SLOWER,
		  change_judge((struct draws){ a, RUNS }, (struct draws){ b, RUNS }, rules, spare)
			  .verdict);
	EXPECT_EQ(CHANGE_INCONCLUSIVE,
		  change_judge((struct draws){ c, RUNS }, (struct draws){ a, RUNS }, rules, spare)
			  .verdict);
}

TEST_HARNESS_MAIN
