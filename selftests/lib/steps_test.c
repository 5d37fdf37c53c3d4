// SPDX-License-Identifier: GPL-2.0-or-later
/* Ranks whose clocks are apart, and drift, in a run of 1000 s. */

#include "analysis/summary/balance.h"
#include "common.h"
#include "runfile/mpi_regions.h"

#define RANKS 4
#define STEPS 100
#define STEP_NS 10000000000ULL
#define BARRIER_NS 4000

enum {
	AT_START,
	AT_END,
	STEP
};

static uint64_t seen_by(int rank, uint64_t true_ns)
{
	return true_ns + rank * 77 * NS_PER_S + true_ns / PPM * 20 * rank;
}

static void add(struct steps_reader *reader, struct run *run, int rank, uint32_t region,
		uint64_t begin_ns, uint64_t end_ns)
{
	struct region_row row = { seen_by(rank, begin_ns), seen_by(rank, end_ns), region };

	steps_add_row(reader, run, &run->writers.items[rank], row, 1);
}

static void add_barriers(struct steps_reader *reader, struct run *run, int rank, uint32_t region,
			 uint64_t ns, uint64_t *seed)
{
	for (int i = 0; i < 16; i++, ns += 10 * BARRIER_NS)
		add(reader, run, rank, region, ns - random_next(seed) % BARRIER_NS,
		    ns + random_next(seed) % BARRIER_NS);
}

TEST(the_late_rank_is_found_though_it_is_late_by_far_less_than_the_drift)
{
	static const char *const hosts[RANKS] = { "a", "b", "c", "d" };
	static const char *const names[] = { MPI_CLOCK_AT_START, MPI_CLOCK_AT_END, "step" };
	struct steps_reader reader = { 0 };
	struct run run = { 0 };
	uint64_t seed = 5;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		array_push(&run.regions)->name = strdup(names[i]);
	ASSERT_NE(NULL, array_extend(&run.writers, RANKS));

	for (int rank = 0; rank < RANKS; rank++) {
		struct run_writer *writer = &run.writers.items[rank];

		*writer = (struct run_writer){ .rank = rank, .host = hosts[rank] };
		add_barriers(&reader, &run, rank, AT_START, NS_PER_S, &seed);
		for (uint64_t i = 0, ns = 2 * NS_PER_S; i < STEPS; i++, ns += STEP_NS)
			add(&reader, &run, rank, STEP, ns,
			    ns + NS_PER_MS + (i % RANKS == rank ? 40 * NS_PER_US : 0));
		add_barriers(&reader, &run, rank, AT_END, (STEPS + 1) * STEP_NS, &seed);
		ASSERT_EQ(0, steps_end_writer(&reader, &run, writer));

		EXPECT_NEAR(-77e9 * rank - 2e4 * rank, writer->clock.offset_ns,
			    writer->clock.error_ns + 100);
		EXPECT_NEAR(-20e-6 * rank, writer->clock.drift, 1e-8);
		EXPECT_GT(BARRIER_NS, writer->clock.error_ns);
	}
	steps_finish(&run);

	ASSERT_EQ(1, run.regions.count);
	ASSERT_EQ(STEPS, run.regions.items->balance.steps.count);
	for (size_t i = 0; i < STEPS; i++)
		EXPECT_EQ(i % RANKS, run.regions.items->balance.steps.items[i].late_rank);
	EXPECT_NEAR(0.03 / 1.01, run.regions.items->balance.imbalance, 1e-4);
}

TEST_HARNESS_MAIN
