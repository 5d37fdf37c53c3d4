// SPDX-License-Identifier: GPL-2.0-or-later
/* Regions whose true lengths are known. */

#include "runtime/core/gauge.h"
#include "scenario.h"

/* OUTER INNER NS: makes OUTER calls of "outer", each with INNER calls of "inner" that take NS. */
static void nested(void)
{
	int outer = perfvar_region("outer"), inner = perfvar_region("inner");
	struct perfvar_gauge gauge = { .run = perfvar_gauge_subtract };

	for (long i = 0; i < number(0); i++) {
		uint64_t steps;

		perfvar_gauge_refresh(&gauge, NS_PER_MS);
		steps = perfvar_gauge_steps(&gauge, (double)number(2));
		perfvar_begin(outer);
		for (long j = 0; j < number(1); j++) {
			perfvar_begin(inner);
			perfvar_gauge_subtract(steps);
			perfvar_end(inner);
		}
		perfvar_end(outer);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = { { "nested", nested } };

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
