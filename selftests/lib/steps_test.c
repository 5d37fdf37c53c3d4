// SPDX-License-Identifier: GPL-2.0-or-later
/* The ranks' clocks and steps, in run folders that are made up. */

#include "analysis/summary/rank_times.h"
#include "base/file.h"
#include "common.h"
#include "runfile/mpi_regions.h"
#include "stored_run.h"

#define RANKS 4
#define STEPS 100
#define STEP_NS 10000000000ULL
#define BARRIER_NS 4000
/* This many steps do not fit into memory at once. */
#define MANY_STEPS 300000

enum {
	AT_START,
	AT_END,
	STEP,
	OTHER_STEP
};

FIXTURE(job)
{
	char folder[32];
	struct stored_rank out;
	struct summary summary;
	struct error error;
};

FIXTURE_SETUP(job)
{
	snprintf(self->folder, sizeof(self->folder), "/tmp/steps-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->folder));
}

FIXTURE_TEARDOWN(job)
{
	summary_free(&self->summary);
	file_remove_tree(self->folder);
}

/* The ranks' clocks are 77 s apart, and drift by 20 ppm. */
static uint64_t seen_by(int rank, uint64_t true_ns)
{
	return true_ns + rank * 77 * NS_PER_S + true_ns / PPM * 20 * rank;
}

static void add(struct stored_rank *out, uint32_t region, uint64_t begin_ns, uint64_t end_ns)
{
	struct region_row row = { seen_by(out->number, begin_ns), seen_by(out->number, end_ns),
				  region };

	stored_row(out, 1, row, NULL, 0);
}

static void add_barriers(struct stored_rank *out, uint32_t region, uint64_t ns, uint64_t *seed)
{
	for (int i = 0; i < 16; i++, ns += 10 * BARRIER_NS)
		add(out, region, ns - random_next(seed) % BARRIER_NS,
		    ns + random_next(seed) % BARRIER_NS);
}

/* In step N, rank N modulo RANKS is late by 40 us. A second region has a step for every third. */
static void write_job(struct stored_rank *out, const char *folder, uint64_t nr_steps,
		      uint64_t step_ns)
{
	static const char *const hosts[RANKS] = { "a", "b", "c", "d" };
	static const char *const names[] = { MPI_CLOCK_AT_START, MPI_CLOCK_AT_END, "step",
					     "other" };
	uint64_t seed = 5, end_ns = 2 * NS_PER_S + nr_steps * step_ns;

	for (int rank = 0; rank < RANKS; rank++) {
		stored_open(out, folder, rank, RANKS);
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			stored_name(out, i, names[i]);
		add_barriers(out, AT_START, NS_PER_S, &seed);
		for (uint64_t i = 0, ns = 2 * NS_PER_S; i < nr_steps; i++, ns += step_ns) {
			add(out, STEP, ns,
			    ns + NS_PER_MS + (i % RANKS == rank ? 40 * NS_PER_US : 0));
			if (i % 3 == 0)
				add(out, OTHER_STEP, ns, ns + (rank == 2 ? 3 : 2) * NS_PER_MS);
		}
		add_barriers(out, AT_END, end_ns, &seed);
		stored_close(out, stored_manifest(hosts[rank], seen_by(rank, 0),
						  seen_by(rank, end_ns + NS_PER_S)));
	}
}

static uint64_t count_wrong_steps(struct summary *summary)
{
	struct balance *first = &summary->regions.items[0].balance;
	struct balance *second = &summary->regions.items[1].balance;
	uint64_t count = 0;

	for (uint64_t i = 0; i < first->nr_steps; i++)
		count += balance_get_step(&summary->steps, first, i)->late_rank != i % RANKS;
	for (uint64_t i = 0; i < second->nr_steps; i++)
		count += balance_get_step(&summary->steps, second, i)->late_rank != 2;
	return count;
}

TEST_F(job, the_late_rank_is_found_though_it_is_late_by_far_less_than_the_drift)
{
	struct summary *summary = &self->summary;

	write_job(&self->out, self->folder, STEPS, STEP_NS);
	ASSERT_EQ(0, summary_load(summary, self->folder, SUMMARY_BALANCE, &self->error));

	for (int rank = 0; rank < RANKS; rank++) {
		const struct run_clock *clock = &summary->run.ranks.items[rank].clock;

		EXPECT_NEAR(-77e9 * rank - 2e4 * rank, clock->offset_ns, clock->error_ns + 100);
		EXPECT_NEAR(-20e-6 * rank, clock->drift, 1e-8);
		EXPECT_GT(BARRIER_NS, clock->error_ns);
	}
	ASSERT_EQ(2, summary->regions.count);
	ASSERT_EQ(STEPS, summary->regions.items->balance.nr_steps);
	EXPECT_EQ(0, count_wrong_steps(summary));
	EXPECT_NEAR(0.03 / 1.01, summary->regions.items->balance.imbalance, 1e-4);
	EXPECT_EQ(NULL, summary->steps.file);
}

TEST_F(job, steps_in_the_temporary_file_are_as_exact_as_those_in_memory)
{
	struct summary *summary = &self->summary;

	write_job(&self->out, self->folder, MANY_STEPS, 4 * NS_PER_MS);
	ASSERT_EQ(0, summary_load(summary, self->folder, SUMMARY_BALANCE, &self->error));

	ASSERT_NE(NULL, summary->steps.file);
	ASSERT_EQ(MANY_STEPS, summary->regions.items[0].balance.nr_steps);
	ASSERT_EQ(MANY_STEPS / 3, summary->regions.items[1].balance.nr_steps);
	EXPECT_EQ(0, count_wrong_steps(summary));
	EXPECT_NEAR(0.03 / 1.01, summary->regions.items[0].balance.imbalance, 1e-4);
	EXPECT_EQ(MANY_STEPS / 3, summary->regions.items[1].balance.times_late);
}

TEST_F(job, without_a_temporary_file_only_the_balance_is_missing)
{
	struct summary *summary = &self->summary;
	const struct note *note;

	write_job(&self->out, self->folder, MANY_STEPS, 4 * NS_PER_MS);
	setenv("TMPDIR", "/no/such/folder", true);
	ASSERT_EQ(0, summary_load(summary, self->folder, SUMMARY_ALL, &self->error));

	EXPECT_EQ(0, summary->regions.items->balance.nr_steps);
	EXPECT_EQ(RANKS * MANY_STEPS, region_recorded(summary->regions.items));
	note = notes_find(summary->run.missing, "the balance across ranks");
	ASSERT_NE(NULL, note);
	EXPECT_NE(NULL, strstr(note->why, "/no/such/folder"));
}

/*
 * Rank 0 waits for rank 1 during 20 of 30 ms, and so reaches the next collective just after it. A
 * second thread waits all the time, and the last wait is in computing that has never ended.
 */
static void write_waits(struct stored_rank *out, const char *folder, bool has_mpi_waits)
{
	const struct row_detail waited = { DETAIL_PAUSED, 20 * NS_PER_MS, 1 };

	for (int rank = 0; rank < 2; rank++) {
		json_t *manifest = stored_manifest("a", 0, NS_PER_S);

		stored_open(out, folder, rank, 2);
		stored_name(out, 0, "after MPI_Init at a+0x1");
		stored_name(out, 1, "in MPI_Recv at a+0x2");
		stored_row(out, 2, (struct region_row){ 0, 40 * NS_PER_MS, 1 }, NULL, 0);
		if (!rank)
			stored_row(out, 1, (struct region_row){ 10 * NS_PER_MS, 30 * NS_PER_MS, 1 },
				   NULL, 0);
		stored_row(out, 1, (struct region_row){ 0, 30 * NS_PER_MS + !rank, 0 }, &waited,
			   !rank);
		stored_row(out, 1, (struct region_row){ 50 * NS_PER_MS, 90 * NS_PER_MS, 1 }, NULL,
			   0);
		if (has_mpi_waits)
			json_put(manifest, "rows", json_pack("{s:b}", MPI_WAITS_KEY, true));
		stored_close(out, manifest);
	}
}

TEST_F(job, a_rank_that_has_waited_is_not_late)
{
	struct summary *summary = &self->summary;
	struct rank_times times;

	write_waits(&self->out, self->folder, true);
	ASSERT_EQ(0, summary_load(summary, self->folder, SUMMARY_BALANCE, &self->error));
	EXPECT_EQ(1, summary->regions.items->balance.late_rank);
	EXPECT_NEAR(0.5, summary->regions.items->balance.imbalance, 1e-6);

	ASSERT_EQ(0, rank_times_load(&times, summary));
	ASSERT_EQ(2, times.ranks.count);
	EXPECT_NEAR(0.5, times.imbalance, 1e-6);
	EXPECT_EQ(1, times.most->rank);
	EXPECT_EQ(0, times.most->waiting_ns);
	EXPECT_EQ(20 * NS_PER_MS, times.least->waiting_ns);
	free(times.ranks.items);
}

/* Its pauses are gauges, which do delay the other ranks. */
TEST_F(job, a_run_of_the_first_release_has_no_times_of_ranks)
{
	struct summary *summary = &self->summary;
	struct rank_times times;

	write_waits(&self->out, self->folder, false);
	ASSERT_EQ(0, summary_load(summary, self->folder, SUMMARY_BALANCE, &self->error));
	EXPECT_EQ(0, summary->regions.items->balance.late_rank);
	ASSERT_EQ(0, rank_times_load(&times, summary));
	EXPECT_EQ(0, times.ranks.count);
}

TEST_HARNESS_MAIN
