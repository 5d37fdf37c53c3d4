// SPDX-License-Identifier: GPL-2.0-or-later
/* The policy "budget" in a closed loop with the simulated processors. */

#include "bench/closed_loop.h"
#include "common.h"

#define SECONDS 20
#define MS 1000000ULL

static struct result run_budget(const struct experiment *experiment, uint64_t percent)
{
	struct governor_settings settings;

	governor_default_settings(&settings);
	settings.budget.slowdown = percent * GOVERNOR_ONE;
	return closed_loop_run(experiment, &governor_budget, settings);
}

static const struct processor *processor_named(const char *name)
{
	const struct processor *processor = processors;

	while (strcmp(processor->name, name) != 0)
		processor++;
	return processor;
}

TEST(the_budget_holds_everywhere)
{
	static const uint64_t budgets[] = { 0, 2, 5, 20 };

	for (size_t i = 0; i < NR_PROCESSORS * NR_WORKLOADS * ARRAY_SIZE(budgets); i++) {
		uint64_t percent = budgets[i / NR_PROCESSORS / NR_WORKLOADS];
		struct experiment experiment = { &processors[i % NR_PROCESSORS],
						 &workloads[i / NR_PROCESSORS % NR_WORKLOADS],
						 SECONDS, .is_per_cpu = i % 5 < 2,
						 .hides_energy = i % 7 == 0 };

		EXPECT_NEAR(percent / 2.0, 100 * run_budget(&experiment, percent).slowdown,
			    percent / 2.0 + 1);
	}
}

TEST(it_saves_nearly_what_hindsight_does_and_knows_its_cost)
{
	for (size_t i = 1; i < NR_WORKLOADS; i++) {
		struct experiment experiment = { processor_named("server"), &workloads[i],
						 SECONDS };
		struct result result = run_budget(&experiment, 5);

		EXPECT_NEAR(1, result.saving / closed_loop_hindsight(&experiment, 0.05).saving,
			    0.12);
		EXPECT_NEAR(result.slowdown, result.estimate, 0.01);
	}
}

TEST(it_works_if_every_other_round_is_skipped)
{
	struct experiment experiment = { processor_named("server"), &workloads[1], 8,
					 .skipped_rounds = 1 };

	for (experiment.seed = 0; experiment.seed < 2; experiment.seed++) {
		struct result result = run_budget(&experiment, 5);

		EXPECT_NEAR(0.05, result.slowdown, 0.005);
		EXPECT_NEAR(0.15, result.saving, 0.01);
	}
}

TEST(readings_taken_late_neither_break_the_budget_nor_end_the_saving)
{
	for (unsigned short seed = 0; seed < 200; seed++) {
		struct experiment experiment = { processor_named("server"),
						 &workloads[1 + seed % 2], 8, .stall_chance = 0.01,
						 .seed = seed };
		struct result result = run_budget(&experiment, 5);

		EXPECT_NEAR(0.035, result.slowdown, 0.02);
		EXPECT_NEAR(0.1, result.saving, 0.055);
	}
}

static struct stage memory_then_compute(uint64_t index)
{
	return index ? workloads[0].stage(0) :
		       (struct stage){ .length_ns = 2000 * MS, .code = { 300, 80000, 100 } };
}

/* One that took the slowed run for its baseline would stay low. */
TEST(it_climbs_back_when_the_phase_changes)
{
	static const struct workload workload = { "", memory_then_compute };
	struct experiment experiment = { processor_named("server"), &workload, 2 };

	EXPECT_NEAR(0.3, run_budget(&experiment, 5).saving, 0.15);
	experiment.seconds = 4;
	EXPECT_NEAR(0.04, run_budget(&experiment, 5).slowdown, 0.02);
}

TEST(it_stops_where_energy_would_rise_again)
{
	struct experiment experiment = { processor_named("leaky"), &workloads[0], SECONDS };

	EXPECT_NEAR(0, run_budget(&experiment, 50).saving, 0.02);
	experiment.hides_energy = true;
	EXPECT_NEAR(-0.2, run_budget(&experiment, 50).saving, 0.15);
}

TEST_HARNESS_MAIN
