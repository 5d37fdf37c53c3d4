// SPDX-License-Identifier: GPL-2.0-or-later
/* The fit, against made-up clocks whose true rate is known. */

#include "runtime/core/clock_fit.h"
#include "selftests/common.h"

#define WIDTH 100

struct fake_clock {
	double ns_per_cycle;
	uint64_t offset_ns;
	uint64_t random;
};

static uint64_t true_ns(const struct fake_clock *clock, uint64_t cycles)
{
	return clock->offset_ns + (uint64_t)(cycles * clock->ns_per_cycle);
}

static struct perfvar_clock_sample sample_at(struct fake_clock *clock, uint64_t cycles)
{
	uint64_t read_at = cycles - WIDTH / 2 + random_next(&clock->random) % WIDTH;

	return (struct perfvar_clock_sample){ cycles, true_ns(clock, read_at), WIDTH };
}

TEST(stays_within_a_few_sample_widths)
{
	for (uint64_t seed = 1; seed <= 200; seed++) {
		struct fake_clock clock = { 0.2 + seed * 0.004, seed << 32, seed };
		struct perfvar_clock_fit clock_fit = { 0 };
		uint64_t cycles = 1ULL << 40;
		struct perfvar_time_page line = { 0 };

		ASSERT_EQ(PERFVAR_FIT_TOO_SOON,
			  perfvar_clock_fit_add(&clock_fit, sample_at(&clock, cycles), &line));
		cycles += 1000000;

		for (int round = 0; round < 200; round++) {
			ASSERT_EQ(PERFVAR_FIT_GOOD,
				  perfvar_clock_fit_add(&clock_fit, sample_at(&clock, cycles),
							&line));

			/* The line expires after one more baseline, or about a second. */
			cycles += fmin(cycles - clock_fit.origin.cycles, 1e9 / clock.ns_per_cycle);
			EXPECT_NEAR(true_ns(&clock, cycles), perfvar_page_to_ns(&line, cycles),
				    3 * WIDTH * clock.ns_per_cycle);
		}
	}
}

TEST(starts_again_after_a_jump_either_way)
{
	static const int64_t jumps_ns[] = { 5000, -5000, 1000000000000, -1000000000000 };

	for (size_t i = 0; i < ARRAY_SIZE(jumps_ns); i++) {
		struct fake_clock clock = { 0.4, 1ULL << 50, i };
		struct perfvar_clock_fit clock_fit = { 0 };
		struct perfvar_time_page line = { 0 };

		perfvar_clock_fit_add(&clock_fit, sample_at(&clock, 1000000), &line);
		perfvar_clock_fit_add(&clock_fit, sample_at(&clock, 2000000), &line);
		clock.offset_ns += jumps_ns[i];
		EXPECT_EQ(PERFVAR_FIT_BROKEN,
			  perfvar_clock_fit_add(&clock_fit, sample_at(&clock, 3000000), &line));
		EXPECT_EQ(PERFVAR_FIT_GOOD,
			  perfvar_clock_fit_add(&clock_fit, sample_at(&clock, 4000000), &line));
		EXPECT_NEAR(true_ns(&clock, 4500000), perfvar_page_to_ns(&line, 4500000), WIDTH);
	}
}

TEST_HARNESS_MAIN
