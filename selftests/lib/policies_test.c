// SPDX-License-Identifier: GPL-2.0-or-later
/* The tunables, and the three policies of fixed rules against a model in floating point. */

#include "common.h"
#include "runfile/policy.h"

#define INTERVALS 10000
#define MILLION 1000000
#define FAST 3200000
#define MIDDLE 2000000
#define SLOW 800000

static const struct governor_states offered = { 7,
						{ FAST, 2800000, 2400000, MIDDLE, 1600000, 1200000,
						  SLOW } };

/* @words are KEY=VALUE between spaces. Returns null, or why they are refused. */
static const char *start(struct governor *governor, const char *words)
{
	char *rest = strdupa(words), *value;
	struct governor_config config;
	const char *reason = NULL;

	governor_default_config(&config);
	while (!reason && (value = strsep(&rest, " "))) {
		const char *key = strsep(&value, "=");

		reason = governor_configure(&config, key, value);
	}
	reason = reason ?: governor_resolve(config.policy, &config.settings, &offered);
	if (!reason)
		governor_start(governor, config.policy, &config.settings);
	return reason;
}

static uint32_t step(struct governor *governor, uint64_t instructions, uint64_t misses)
{
	return governor_step(governor, &(struct governor_sample){ instructions, misses });
}

struct model {
	double lower, upper, band, noise_floor, max_mpki;
	int window_size, transition_limit;
	uint32_t khz;
	double ratios[INTERVALS];
	int count;
};

static void model_naive(struct model *model, double ratio)
{
	if (ratio < model->lower - model->band)
		model->khz = FAST;
	else if (ratio > model->lower + model->band)
		model->khz = SLOW;
}

static void model_trident(struct model *model, double ratio)
{
	int first, jumps = 0;
	double mean = 0;

	model->ratios[model->count++] = ratio;
	first = model->count > model->window_size ? model->count - model->window_size : 0;
	for (int i = first; i < model->count; i++) {
		mean += model->ratios[i] / (model->count - first);
		if (i > first && fabs(model->ratios[i] - model->ratios[i - 1]) > model->noise_floor)
			jumps++;
	}
	if (jumps > model->transition_limit)
		ratio = mean;

	if (fabs(ratio - model->lower) < model->band || fabs(ratio - model->upper) < model->band)
		return;
	model->khz = ratio < model->lower ? FAST : ratio > model->upper ? SLOW : MIDDLE;
}

static void model_fsllcm(struct model *model, double ratio)
{
	model->khz = offered.khz[lround(fmin(1000 * ratio / model->max_mpki, 1) * 6)];
}

static const struct {
	const char *words;
	void (*step)(struct model *model, double ratio);
	struct model model;
} cases[] = {
	{ "policy=naive", model_naive, { .lower = 0.01, .khz = FAST } },
	{ "policy=naive threshold=0.03 margin=5e-3",
	  model_naive,
	  { .lower = 0.03, .band = 0.005, .khz = FAST } },
	{ "policy=trident", model_trident, { 0.003, 0.045, 0.001, 0.01, 0, 6, 2, MIDDLE } },
	{ "policy=trident lower_threshold=.03 upper_threshold=0.12 hysteresis=0.005 window_size=40 noise_floor=0.02 transition_limit=7",
	  model_trident,
	  { 0.03, 0.12, 0.005, 0.02, 0, 40, 7, MIDDLE } },
	{ "policy=fsllcm", model_fsllcm, { .max_mpki = 100, .khz = FAST } },
	{ "policy=fsllcm max=12.5", model_fsllcm, { .max_mpki = 12.5, .khz = FAST } },
};

TEST(they_agree_with_the_model)
{
	static struct model model;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t random = i, changes = 0;
		struct governor governor;
		double level = 0;

		model = cases[i].model;
		ASSERT_EQ(NULL, start(&governor, cases[i].words));
		ASSERT_EQ(model.khz, governor.khz);
		for (int interval = 0; interval < INTERVALS; interval++) {
			uint64_t instructions = random_next(&random) % 50 ? random_next(&random) :
									    0;
			uint32_t before = model.khz;
			uint64_t misses;

			/* Calm and jumpy by turns, from 0.0003 to 0.3. */
			if (interval / 100 % 2 || random_next(&random) % 8 == 0)
				level = 3e-4 * pow(1000, random_next(&random) % 1000 / 1e3);
			misses = level * instructions + random_next(&random) % 1000;
			if (instructions)
				cases[i].step(&model, (double)misses / instructions);
			ASSERT_EQ(model.khz, step(&governor, instructions, misses));
			changes += model.khz != before;
		}
		EXPECT_GT(changes, INTERVALS / 100);
	}
}

TEST(values_on_an_edge_go_as_documented)
{
	struct governor governor;

	ASSERT_EQ(NULL, start(&governor, "policy=naive"));
	EXPECT_EQ(SLOW, step(&governor, MILLION, 10000));
	EXPECT_EQ(FAST, step(&governor, MILLION, 9999));
	EXPECT_EQ(SLOW, step(&governor, 1, UINT64_MAX));

	ASSERT_EQ(NULL, start(&governor, "policy=trident window_size=1"));
	EXPECT_EQ(MIDDLE, step(&governor, MILLION, 2000));
	EXPECT_EQ(FAST, step(&governor, MILLION, 1999));
	EXPECT_EQ(MIDDLE, step(&governor, MILLION, 4000));
	EXPECT_EQ(MIDDLE, step(&governor, MILLION, 46000));
	EXPECT_EQ(SLOW, step(&governor, MILLION, 46001));
	EXPECT_EQ(MIDDLE, step(&governor, MILLION, 44000));

	ASSERT_EQ(NULL, start(&governor, "policy=fsllcm"));
	EXPECT_EQ(2400000, step(&governor, MILLION, 25000));
	EXPECT_EQ(2800000, step(&governor, MILLION, 24999));
	EXPECT_EQ(2800000, step(&governor, 0, MILLION));
}

TEST(counters_that_did_not_run_give_the_fastest_frequency)
{
	struct governor governor;

	ASSERT_EQ(NULL, start(&governor, "policy=naive max_freq=2400000"));
	EXPECT_EQ(SLOW, step(&governor, 10, 10));
	EXPECT_EQ(2400000, governor_step_blind(&governor));
}

TEST(impossible_settings_are_refused_with_the_reason)
{
	static const char *const refusals[][2] = {
		{ "policy=fast", "naive, trident" },
		{ "policy=naive slowdown=3", "no such tunable" },
		{ "policy=naive threshold=0,01", "with a point" },
		{ "policy=naive threshold=-1", "from 0" },
		{ "policy=naive threshold=1e99", "from 0" },
		{ "policy=naive margin=0.01", "above margin" },
		{ "policy=naive max_freq=2.8", "in kHz" },
		{ "policy=naive max_freq=3300000", "outside the range" },
		{ "policy=naive min_freq=2000000 max_freq=1200000", "not be above" },
		{ "policy=trident hysteresis=0.003", "below lower_threshold" },
		{ "policy=trident upper_threshold=0.002", "below upper_threshold" },
		{ "policy=trident window_size=0", "from 1 to 256" },
		{ "policy=trident mid_freq=3200000 max_freq=2400000", "in that order" },
		{ "policy=fsllcm pstates=800000,3200000", "must fall" },
		{ "policy=fsllcm pstates=800000", "at least two" },
		{ "policy=fsllcm max=0", "above 0" },
		{ "policy=budget slowdown=101", "0 to 100" },
		{ "interval_ms=0", "from 1 to" },
		{ "miss_event=rxyz", "raw code" },
	};
	struct governor governor;

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		const char *reason = start(&governor, refusals[i][0]) ?: "accepted";

		EXPECT_STREQ(refusals[i][1],
			     strstr(reason, refusals[i][1]) ? refusals[i][1] : reason);
	}
}

TEST(a_decimal_reads_back_as_it_was_written)
{
	const struct governor_tunable *tunable = governor_find_tunable(&governor_naive, "margin");
	struct governor_settings written, read;
	char text[GOVERNOR_VALUE_SIZE];
	uint64_t random = 1;

	for (int i = 0; i < 1000; i++) {
		written.naive.margin = random_next(&random) >> i % 40 << i % 16;
		governor_format(&written, tunable, text);
		ASSERT_EQ(NULL, governor_parse(&read, tunable, text));
		ASSERT_EQ(written.naive.margin, read.naive.margin);
		EXPECT_NEAR(written.naive.margin / 1e12, strtod(text, NULL), 1e-11);
	}
}

TEST(each_vendor_has_its_own_miss_event)
{
	struct governor_config config;

	governor_default_config(&config);
	EXPECT_STREQ("cache-misses", governor_miss_event(&config, GOVERNOR_INTEL).name);
	EXPECT_EQ(0x4843, governor_miss_event(&config, GOVERNOR_AMD_ZEN).config);
	EXPECT_STREQ("LLC-load-misses", governor_miss_event(&config, GOVERNOR_OTHER_VENDOR).name);
	ASSERT_EQ(NULL, governor_configure(&config, "miss_event", "r412E\n"));
	EXPECT_EQ(0x412e, governor_miss_event(&config, GOVERNOR_AMD_ZEN).config);
}

TEST(any_counts_give_a_frequency_that_is_offered)
{
	uint64_t random = 1;

	for (size_t i = 0; i < GOVERNOR_NR_POLICIES; i++) {
		struct governor governor;
		char words[32];

		snprintf(words, sizeof(words), "policy=%s", governor_policies[i]->name);
		ASSERT_EQ(NULL, start(&governor, words));
		for (int interval = 0; interval < 10 * INTERVALS; interval++) {
			uint64_t any[8];
			uint32_t khz;

			for (size_t j = 0; j < ARRAY_SIZE(any); j++)
				any[j] = random_next(&random) << 24 >> random_next(&random) % 64;
			khz = governor_step(&governor,
					    &(struct governor_sample){
						    any[0], any[1], any[2], any[3], any[4], any[5],
						    any[6], interval % 4 ? governor.khz : any[7] });
			ASSERT_EQ(khz, governor_state_at_most(&offered, khz));
		}
	}
}

TEST_HARNESS_MAIN
