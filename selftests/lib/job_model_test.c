// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks the simulator's models of a job against closed forms. */

#include "common.h"
#include "runfile/policy.h"
#include "sim/model/fit.h"

#define STEPS 1000000
#define TOP_KHZ 3000000

static const struct profile_defaults defaults = { .busy_w = 100, .memory_share = 0.5 };

static double uniform(double p)
{
	return p;
}

static double exponential(double p)
{
	return -log(1 - p);
}

static double rare_delay(double p)
{
	return p > 0.999 ? 11 : 1;
}

static struct steps *steps_of(double (*quantile)(double), size_t count)
{
	double *lengths = calloc(count, sizeof(*lengths));
	struct steps *steps;

	for (size_t i = 0; i < count; i++)
		lengths[i] = quantile(((double)i + 0.5) / (double)count);
	steps = steps_new(lengths, count);
	free(lengths);
	return steps;
}

TEST(the_slowest_of_n_follows_the_closed_forms)
{
	struct steps *flat = steps_of(uniform, STEPS), *tailed = steps_of(exponential, STEPS);
	struct steps *rare = steps_of(rare_delay, STEPS);
	double harmonic = 0;

	for (uint32_t n = 1; n <= 10000; n++) {
		harmonic += 1.0 / n;
		if (n > 3 && n % 500)
			continue;
		EXPECT_NEAR(2.0 * n / (n + 1), steps_slowdown(flat, n), 1e-4);
		EXPECT_NEAR(harmonic, steps_slowdown(tailed, n), 1e-3 * harmonic);
		EXPECT_NEAR((11 - 10 * pow(0.999, n)) / 1.01, steps_slowdown(rare, n), 0.01);
	}
	steps_free(flat);
	steps_free(tailed);
	steps_free(rare);
}

TEST(drawn_jobs_have_the_mean_and_the_variance_of_a_sum_of_maxima)
{
	struct steps *steps = steps_of(exponential, STEPS);
	gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
	double mean = 0, variance = 0;
	const int nr_jobs = 20000;

	for (int n = 1; n <= 100; n++) {
		mean += 1.0 / n;
		variance += 1.0 / n / n;
	}
	for (int nr_steps = 1; nr_steps <= 1000; nr_steps *= 10) {
		double sum = 0, squares = 0;

		for (int job = 0; job < nr_jobs; job++) {
			double off = steps_draw_slowdown(steps, random, 100, nr_steps) - mean;

			sum += off;
			squares += off * off;
		}
		EXPECT_NEAR(0, sum / nr_jobs, 4 * sqrt(variance / nr_steps / nr_jobs));
		EXPECT_NEAR(variance, squares / nr_jobs * nr_steps, 0.06 * variance);
	}
	gsl_rng_free(random);
	steps_free(steps);
}

TEST(resampling_varies_the_mean_by_its_standard_error)
{
	gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
	struct steps *steps = steps_of(exponential, 10000);
	double squares = 0;

	for (int i = 0; i < 400; i++) {
		steps_resample(steps, random);
		squares += pow(steps_mean_s(steps) - 1, 2);
	}
	EXPECT_NEAR(0.01, sqrt(squares / 400), 0.0015);
	gsl_rng_free(random);
	steps_free(steps);
}

/* At the top, 60% of the time goes to misses of 50 ns; 30 W are static and 90 W dynamic. */
static void record_intervals(struct trace_group *group)
{
	for (uint32_t khz = 1000000; khz <= TOP_KHZ; khz += 500000) {
		double share = (double)khz / TOP_KHZ, work_s = 0.01 / (0.4 / share + 0.6);

		governor_states_add(&group->offered, khz);
		*array_push(&group->intervals) = (struct perfvar_decision){
			.duration_ns = 10 * NS_PER_MS,
			.cycles = 10ULL * khz,
			.instructions = llround(work_s * 2e9),
			.misses = llround(work_s * 0.6 / 50e-9),
			.energy_uj = llround(1e4 * (30 + 90 * job_model_dynamic_power(share))),
			.khz = khz,
		};
	}
}

TEST(a_run_at_several_frequencies_gives_back_its_response_and_power)
{
	struct trace_group group = { 0 };
	struct profile profile = { 0 };
	double watts = 0;

	record_intervals(&group);
	array_for_each(interval, &group.intervals)
		watts += (double)interval->energy_uj / 1e4 / (double)group.intervals.count;
	ASSERT_EQ(0, profile_fit(&profile, &group, watts, &defaults));
	EXPECT_EQ(PROFILE_FITTED, profile.response_source);
	EXPECT_NEAR(0.6, job_model_memory_share(&profile.model), 1e-3);
	EXPECT_NEAR(120, profile.model.busy_w, 0.1);
	EXPECT_NEAR(30, profile.model.static_w, 0.1);
	profile_free(&profile);
	free(group.intervals.items);
}

/* @nr_slow of the intervals are at half the frequency, and all counts are off by up to 10%. */
static enum profile_source fit_steady_program(size_t count, size_t nr_slow, double *share)
{
	struct trace_group group = { .offered = { .count = 2, .khz = { 3000000, 1500000 } } };
	struct profile profile = { 0 };
	enum profile_source source;
	uint64_t random = count;

	for (size_t i = 0; i < count; i++) {
		struct perfvar_decision *interval = array_push(&group.intervals);
		uint32_t khz = i < nr_slow ? 1500000 : 3000000;
		double error = 0.9 + (double)(random_next(&random) % 200) / 1000;

		if (interval)
			*interval = (struct perfvar_decision){
				.duration_ns = 10000000,
				.instructions = 10000000,
				.misses = 100000,
				.cycles = (uint64_t)(error * (12e6 + 6.0 * khz)),
				.khz = khz,
			};
	}
	profile_fit(&profile, &group, NAN, &defaults);
	source = profile.response_source;
	*share = job_model_memory_share(&profile.model);
	profile_free(&profile);
	free(group.intervals.items);
	return source;
}

TEST(a_steady_program_is_fitted_only_if_its_intervals_fix_the_result)
{
	double share;

	EXPECT_EQ(PROFILE_MEASURED, fit_steady_program(7, 1, &share));
	EXPECT_EQ(PROFILE_MEASURED, fit_steady_program(40, 1, &share));
	EXPECT_EQ(PROFILE_FITTED, fit_steady_program(300, 150, &share));
	EXPECT_NEAR(0.6, share, 0.04);
}

TEST(the_real_policies_drive_the_model)
{
	struct profile profile = { 0 };
	struct governor_config config;
	struct error error;
	struct speed_table table;

	ASSERT_EQ(0, profile_fit(&profile, NULL, NAN, &defaults));
	governor_default_config(&config);
	ASSERT_EQ(0, policy_choose(&config, "fixed", &error));
	ASSERT_EQ(0, policy_set(&config, "freq=1500000", &error));
	ASSERT_EQ(0, speed_table_build(&table, &profile.model, &config, 10, true, &error));
	EXPECT_NEAR(1.5, table.speeds->stretch, 1e-9);
	EXPECT_EQ(40000 + 60000 * 0.5 * 0.49 - 10000, table.speeds->extra_mw);
	/* Only 1.4 to 1.2 GHz are below that. */
	EXPECT_EQ(4, table.count);

	ASSERT_EQ(0, policy_choose(&config, "budget", &error));
	ASSERT_EQ(0, policy_set(&config, "slowdown=8", &error));
	ASSERT_EQ(0, speed_table_build(&table, &profile.model, &config, 10, false, &error));
	EXPECT_NEAR(1.08, table.speeds->stretch, 0.005);
	EXPECT_LT(table.speeds->extra_mw, 75000);
	profile_free(&profile);
}

TEST_HARNESS_MAIN
