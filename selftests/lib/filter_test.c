// SPDX-License-Identifier: GPL-2.0-or-later
/* Tests the filter, its histograms and the verdicts that rest on it. */

#include "analysis/filter/histogram.h"
#include "analysis/verdict.h"
#include "common.h"
#include "filter_cases.h"

TEST(it_removes_most_of_the_error)
{
	for (size_t i = 0; i < ARRAY_SIZE(filter_cases); i++) {
		const struct filter_case *which = &filter_cases[i];
		struct drawn_case drawn = draw_case(which, which->count, 7);
		struct filter_result *result = filter_case(&drawn);
		double raw_ns = error_of(&result->measured, &drawn.truth);

		EXPECT_NEAR(0, error_of(&result->estimate, &drawn.truth) / raw_ns, which->allowed);
		EXPECT_TRUE(result->noise_explains);
		free(result);
		free_case(&drawn);
	}
}

TEST(intervals_hold_the_true_quantiles_and_are_not_needlessly_wide)
{
	static const struct filter_case which = { "", flat, decaying, 2000, 1 };
	int inside = 0, tries = 0;

	for (unsigned long seed = 1; seed <= 60; seed++) {
		struct drawn_case drawn = draw_case(&which, which.count, seed);
		struct filter_result *result = filter_case(&drawn);

		for (size_t i = 1; i + 1 < FILTER_NR_QUANTILES; i++, tries++) {
			const struct filter_quantile *quantile = &result->quantiles[i];
			double true_ns = 4000 + 2500 * quantile->p;

			inside += quantile->low <= true_ns && true_ns <= quantile->high;
			EXPECT_NEAR(0, quantile->high - quantile->low, 400);
		}
		free(result);
		free_case(&drawn);
	}
	EXPECT_GT(inside, tries * 9 / 10);
}

TEST(noise_that_is_wider_than_the_measurements_explains_nothing)
{
	static const struct filter_case narrow = { "", fixed, slight, 5000, 1 };
	static const struct filter_case wide = { "", fixed, decaying, 5000, 1 };
	struct drawn_case drawn = draw_case(&narrow, narrow.count, 1);
	struct filter_result *result;

	drawn.noise = draw_case(&wide, wide.count, 1).noise;
	result = filter_case(&drawn);
	EXPECT_FALSE(result->noise_explains);
	EXPECT_NEAR(300, filter_distance(result, &drawn.measured, 0).ns, 100);
}

static void draw_anything(struct sample *sample, uint64_t *random)
{
	size_t count = 1 + (random_next(random) % 3000 >> random_next(random) % 12);
	double base = (double)(random_next(random) >> random_next(random) % 40);
	double unit = pow(10, (double)(random_next(random) % 10) - 4);
	uint64_t range = 1 + (random_next(random) % 100000 >> random_next(random) % 18);

	while (count--)
		sample_add(sample, random_next(random) % 200 ?
					   base + unit * (double)(random_next(random) % range) :
					   (double)random_next(random) - 5e11);
	sample_sort(sample);
}

TEST(any_samples_give_a_distribution)
{
	uint64_t random = 1;

	for (int i = 0; i < 400; i++) {
		struct histogram histogram = { 0 };
		struct drawn_case drawn = { 0 };
		struct filter_result *result;
		double least = i % 3 ? 0.01 : 0;

		draw_anything(&drawn.measured, &random);
		draw_anything(&drawn.noise, &random);
		result = filter_run(&drawn.measured, &drawn.noise);
		for (size_t j = 0; j < FILTER_NR_QUANTILES; j++) {
			const struct filter_quantile *quantile = &result->quantiles[j];

			ASSERT_TRUE(quantile->low <= quantile->estimate &&
				    quantile->estimate <= quantile->high);
			ASSERT_TRUE(isfinite(quantile->high - quantile->low));
		}
		ASSERT_TRUE(isfinite(filter_distance(result, &drawn.measured, 0).relative));

		ASSERT_EQ(0,
			  histogram_cut(&histogram, &result->estimate, i % 3 == 1 ? 10 : 0, least));
		ASSERT_GE(histogram.edges.count, 2);
		EXPECT_NEAR(1,
			    histogram.edges.items[histogram.edges.count - 1].p -
				    histogram.edges.items->p,
			    1e-6);
		for (const struct knot *edge = histogram.edges.items + 1;
		     edge < histogram.edges.items + histogram.edges.count; edge++)
			ASSERT_TRUE(edge->x > edge[-1].x && edge->p - edge[-1].p >= 0.99 * least);
		free(histogram.edges.items);
		free(result);
		free_case(&drawn);
	}
}

static int by_value(const void *left, const void *right)
{
	return (*(const double *)left > *(const double *)right) -
	       (*(const double *)left < *(const double *)right);
}

TEST(sorting_agrees_with_the_c_library)
{
	static double expected[5000];
	struct sample sample = { 0 };
	uint64_t random = 1;

	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		expected[i] = ldexp((double)(random_next(&random) % 2001) - 1000,
				    (int)(random_next(&random) % 80) - 40);
		sample_add(&sample, expected[i]);
	}
	qsort(expected, ARRAY_SIZE(expected), sizeof(*expected), by_value);
	ASSERT_EQ(0, sample_sort(&sample));
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		EXPECT_NEAR(expected[i], sample.values.items[i], 0);
}

/*
 * Returns the verdict on true times of about @ns, with noise whose median is 26 ns and mean 30 ns.
 */
static enum verdict_kind verdict_at(double ns, double cost_ns)
{
	static const struct filter_case which = { "", tiny, slight, 20000, 1 };
	struct drawn_case drawn = draw_case(&which, which.count, 1);

	array_for_each(value, &drawn.measured.values)
		*value += ns - 100;
	return verdict_of_filtered(filter_case(&drawn), &drawn.noise, cost_ns).kind;
}

TEST(verdicts_change_where_the_error_is_one_percent)
{
	struct sample none = { 0 };

	EXPECT_EQ(VERDICT_TOO_SHORT, verdict_at(400, 20));
	EXPECT_EQ(VERDICT_FILTERED, verdict_at(800, 20));
	EXPECT_EQ(VERDICT_FILTERED, verdict_at(2700, NAN));
	EXPECT_EQ(VERDICT_TRUSTED, verdict_at(3300, 20));
	EXPECT_EQ(VERDICT_TRUSTED, verdict_at(2700, 0.4));

	EXPECT_EQ(VERDICT_TOO_SHORT, verdict_of_unfiltered(1900, &none, 20).kind);
	EXPECT_EQ(VERDICT_NONE, verdict_of_unfiltered(2100, &none, 20).kind);
	EXPECT_EQ(VERDICT_TRUSTED, verdict_of_unfiltered(2e5, &none, 20).kind);
	EXPECT_EQ(VERDICT_NONE, verdict_of_unfiltered(2e5, &none, NAN).kind);
}

TEST_HARNESS_MAIN
