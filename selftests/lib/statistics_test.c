// SPDX-License-Identifier: GPL-2.0-or-later
/* Quantiles in bounded memory, against those of a full sort. */

#include "analysis/lengths.h"
#include "analysis/statistics.h"
#include "common.h"

#define MAX_COUNT 5000
#define NR_QUERIES 7

struct answers {
	double quantiles[NR_QUERIES];
	uint64_t below[NR_QUERIES], excess[NR_QUERIES];
	int nr_passes;
};

static const double probabilities[NR_QUERIES] = { 0, 0.25, 0.5, 0.75, 0.9, 0.99, 1 };

static int add_all(struct lengths *lengths, const uint64_t *values, size_t count)
{
	int err = 0;

	for (size_t i = 0; !err && i < count; i++)
		err = lengths_add(lengths, values[i]);
	return err ?: lengths_finish(lengths);
}

static int pass_again(struct lengths *lengths, const uint64_t *values, size_t count,
		      size_t nr_parts)
{
	int err = lengths_begin_pass(lengths, nr_parts);

	for (size_t i = 0; !err && i < count; i++)
		lengths_add_again(lengths, values[i]);
	return err ?: lengths_end_pass(lengths);
}

/* The bounds depend on the quantiles, as they do in the report and its figures. */
static struct answers ask(struct lengths *lengths, const uint64_t *values, size_t count,
			  size_t nr_parts)
{
	struct answers answers = { 0 };

	do {
		for (size_t i = 0; i < NR_QUERIES; i++) {
			answers.quantiles[i] = lengths_quantile(lengths, probabilities[i]);
			answers.below[i] = lengths_below(lengths, 0.9 * answers.quantiles[i]);
			answers.excess[i] = lengths_excess(lengths, (uint64_t)answers.quantiles[i]);
		}
		answers.nr_passes++;
		if (count % 2)
			lengths_compact(lengths);
	} while (lengths->nr_marked && !pass_again(lengths, values, count, nr_parts));
	return answers;
}

TEST(known_values)
{
	const uint64_t values[] = { 9, 2, 4, 4, 5, 7, 4, 5 };
	struct lengths lengths = { LENGTHS_MAX_PRECISION };

	ASSERT_EQ(0, add_all(&lengths, values, ARRAY_SIZE(values)));
	EXPECT_EQ(2, lengths_at(&lengths, 0));
	EXPECT_EQ(9, lengths_at(&lengths, 7));
	EXPECT_NEAR(4.5, lengths_quantile(&lengths, 0.5), 0);
	EXPECT_NEAR(5.5, lengths_quantile(&lengths, 0.75), 0);
	EXPECT_NEAR(7.6, lengths_quantile(&lengths, 0.9), 1e-12);
	EXPECT_NEAR(5, lengths_mean(&lengths), 0);
	EXPECT_NEAR(2, lengths_deviation(&lengths), 0);
	EXPECT_EQ(0, lengths.nr_marked);
	lengths_free(&lengths);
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

TEST(every_answer_equals_that_of_a_full_sort)
{
	static uint64_t values[MAX_COUNT];
	uint64_t random = 1;
	int most_passes = 0;

	for (int round = 0; round < 3000; round++) {
		size_t count = 1 + random_next(&random) % (round % 3 ? 300 :
							   round % 2 ? MAX_COUNT :
								       6);
		uint64_t range = 1ULL << random_next(&random) % 30;
		uint64_t base = round % 4 ? 0 : 1ULL << random_next(&random) % 45;
		struct lengths lengths = { LENGTHS_MIN_PRECISION + round % 7 };
		double mean = 0, squares = 0;
		struct answers answers;

		for (size_t i = 0; i < count; i++)
			values[i] = base +
				    (random_next(&random) % range >> (round % 5 ? 0 : i % 30));
		ASSERT_EQ(0, add_all(&lengths, values, count));
		answers = ask(&lengths, values, count, 8 << round % 8);
		ASSERT_EQ(0, lengths.nr_marked);
		most_passes = answers.nr_passes > most_passes ? answers.nr_passes : most_passes;

		qsort(values, count, sizeof(*values), compare);
		for (size_t i = 0; i < NR_QUERIES; i++) {
			double quantile = quantile_of_sorted(values, count, probabilities[i]);
			uint64_t below = 0, excess = 0, bound = (uint64_t)quantile;

			for (size_t j = 0; j < count; j++) {
				below += values[j] < 0.9 * quantile;
				excess += values[j] > bound ? values[j] - bound : 0;
			}
			ASSERT_TRUE(quantile == answers.quantiles[i]);
			ASSERT_EQ(below, answers.below[i]);
			ASSERT_EQ(excess, answers.excess[i]);
		}
		for (size_t j = 0; j < count; j++)
			mean += (double)(values[j] - base) / count;
		for (size_t j = 0; j < count; j++)
			squares += pow((double)(values[j] - base) - mean, 2);
		EXPECT_NEAR(sqrt(squares / count), lengths_deviation(&lengths), 1e-9 * range);
		EXPECT_GE(lengths_bound_top(&lengths, count / 10), values[count - 1 - count / 10]);
		lengths_free(&lengths);
	}
	EXPECT_GE(most_passes, 4);
}

TEST(a_pass_over_other_values_is_refused)
{
	static uint64_t values[MAX_COUNT];
	struct lengths lengths = { LENGTHS_MIN_PRECISION };

	for (size_t i = 0; i < MAX_COUNT; i++)
		values[i] = 1000000 + i;
	ASSERT_EQ(0, add_all(&lengths, values, MAX_COUNT));
	lengths_quantile(&lengths, 0.5);
	ASSERT_EQ(1, lengths.nr_marked);
	EXPECT_EQ(-ESTALE, pass_again(&lengths, values, MAX_COUNT - 1, 64));
	lengths_free(&lengths);
}

TEST(the_nearest_value_is_one_that_has_occurred)
{
	double values[] = { 40, 10, 30, 20 };

	EXPECT_NEAR(20, statistics_nearest(values, ARRAY_SIZE(values), 0.5), 0);
	EXPECT_NEAR(40, statistics_nearest(values, ARRAY_SIZE(values), 0.9), 0);
}

TEST_HARNESS_MAIN
