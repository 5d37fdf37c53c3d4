// SPDX-License-Identifier: GPL-2.0-or-later

#include "analysis/statistics.h"
#include "common.h"

#define MAX_COUNT 500

TEST(known_values)
{
	uint64_t values[] = { 9, 2, 4, 4, 5, 7, 4, 5 };
	struct distribution result = statistics_describe(values, ARRAY_SIZE(values));

	EXPECT_EQ(2, result.min);
	EXPECT_EQ(9, result.max);
	EXPECT_NEAR(4.5, result.median, 0);
	EXPECT_NEAR(5.5, result.p75, 0);
	EXPECT_NEAR(7.6, result.p90, 1e-12);
	EXPECT_NEAR(5, result.mean, 0);
	EXPECT_NEAR(2, result.deviation, 0);
}

static int compare(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

static double quantile_of_sorted(const uint64_t *values, size_t count, double probability)
{
	double position = probability * (count - 1), low = values[(size_t)floor(position)];

	return low + (position - floor(position)) * (values[(size_t)ceil(position)] - low);
}

TEST(quantiles_equal_those_of_a_full_sort)
{
	uint64_t values[MAX_COUNT], random = 1;

	for (int round = 0; round < 3000; round++) {
		size_t count = 1 + random_next(&random) % (round % 2 ? MAX_COUNT : 6);
		uint64_t range = 1ULL << random_next(&random) % 30;
		struct distribution result;

		for (size_t i = 0; i < count; i++)
			values[i] = random_next(&random) % range;
		result = statistics_describe(values, count);

		qsort(values, count, sizeof(*values), compare);
		ASSERT_EQ(values[0], result.min);
		ASSERT_EQ(values[count - 1], result.max);
		EXPECT_NEAR(quantile_of_sorted(values, count, 0.25), result.p25, 1e-5);
		EXPECT_NEAR(quantile_of_sorted(values, count, 0.5), result.median, 1e-5);
		EXPECT_NEAR(quantile_of_sorted(values, count, 0.75), result.p75, 1e-5);
		EXPECT_NEAR(quantile_of_sorted(values, count, 0.9), result.p90, 1e-5);
		EXPECT_NEAR(quantile_of_sorted(values, count, 0.99), result.p99, 1e-5);
	}
}

TEST_HARNESS_MAIN
