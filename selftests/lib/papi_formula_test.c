// SPDX-License-Identifier: GPL-2.0-or-later

#include "common.h"
#include "platform/papi_names.h"

TEST(a_weighted_sum_gives_its_weights)
{
	struct event_term terms[EVENT_MAX_PARTS];

	ASSERT_TRUE(papi_formula_weights("N0|N1|2|*|+|4|N2|N3|-|*|+|N0|2|/|+|", terms, 4));
	EXPECT_NEAR(1.5, terms[0].weight, 0);
	EXPECT_NEAR(2, terms[1].weight, 0);
	EXPECT_NEAR(4, terms[2].weight, 0);
	EXPECT_NEAR(-4, terms[3].weight, 0);
}

TEST(anything_else_is_refused)
{
	static const char *const formulas[] = {
		"",	  "N0|N1|/|", "N0|N1|*|", "N0|#|*|", "N0|5|+|",
		"N0|N1|", "N0|+|",    "N2|",	  "N0|0|/|",
	};
	struct event_term terms[EVENT_MAX_PARTS];

	for (size_t i = 0; i < ARRAY_SIZE(formulas); i++)
		EXPECT_FALSE(papi_formula_weights(formulas[i], terms, 2));
}

TEST(terms_are_scaled_before_they_are_added)
{
	struct event event = { .terms = { { .weight = 3 }, { .weight = -1 } }, .nr_terms = 2 };
	struct perfvar_reading parts[] = { { 100, 10, 5 }, { 40, 10, 10 } };
	struct count count = event_count(&event, parts);

	EXPECT_EQ(560, count.value);
	EXPECT_EQ(PPM / 2, count.coverage_ppm);
	parts[1].value = 601;
	EXPECT_EQ(0, event_count(&event, parts).value);
	parts[1].running_ns = 0;
	EXPECT_FALSE(event_count(&event, parts).known);
}

TEST_HARNESS_MAIN
