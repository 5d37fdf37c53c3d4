// SPDX-License-Identifier: GPL-2.0-or-later
/* Own times and call paths, on made-up rows, and against a plain count of each nanosecond. */

#include "analysis/summary/summary.h"
#include "common.h"
#include "stored_run.h"

#define NR_REGIONS 600
#define RANDOM_REGIONS 5
#define RANDOM_CALLS 1200

FIXTURE(run)
{
	char path[32];
	struct stored_rank out;
	struct summary summary;
	struct error error;
};

static void open_rank(FIXTURE_DATA(run) * self, int number, int nr_ranks)
{
	char name[16];

	stored_open(&self->out, self->path, number, nr_ranks);
	for (int i = 0; i < NR_REGIONS; i++) {
		snprintf(name, sizeof(name), "%d", i);
		stored_name(&self->out, i, name);
	}
}

FIXTURE_SETUP(run)
{
	snprintf(self->path, sizeof(self->path), "/tmp/nesting-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->path));
	open_rank(self, 0, 1);
}

FIXTURE_TEARDOWN(run)
{
	summary_free(&self->summary);
	file_remove_tree(self->path);
}

static void add(FIXTURE_DATA(run) * self, uint32_t region, uint64_t begin_ns, uint64_t end_ns)
{
	stored_row(&self->out, 1, (struct region_row){ begin_ns, end_ns, region }, NULL, 0);
}

static int load(FIXTURE_DATA(run) * self)
{
	stored_close(&self->out, stored_manifest("node", 0, NS_PER_S));
	return summary_load(&self->summary, self->path, SUMMARY_NESTING, &self->error);
}

/* Returns -1 if the time is not known. */
static int64_t own_ns(const struct summary *summary, size_t index)
{
	const struct region_summary *region = &summary->regions.items[index];

	return region->lacks_own_time ? -1 : (int64_t)region->own_ns;
}

/* @regions has a digit for each region on the path, from the outermost. */
static struct call_path path_of(const struct summary *summary, const char *regions)
{
	const struct nesting *nesting = &summary->nesting;
	uint32_t parent = PATH_NONE;

	array_for_each(path, &nesting->paths) {
		if (path->parent != parent || path->region != (uint32_t)(*regions - '0'))
			continue;
		if (!*++regions)
			return *path;
		parent = path - nesting->paths.items;
	}
	return (struct call_path){ 0 };
}

TEST_F(run, calls_that_follow_each_other_or_are_in_other_threads_are_flat)
{
	add(self, 0, 0, 10);
	add(self, 1, 10, 10);
	add(self, 0, 10, 30);
	stored_row(&self->out, 2, (struct region_row){ 0, 40, 1 }, NULL, 0);
	ASSERT_EQ(0, load(self));

	EXPECT_FALSE(self->summary.nesting.is_found);
	EXPECT_EQ(30, own_ns(&self->summary, 0));
	EXPECT_EQ(40, own_ns(&self->summary, 1));
}

TEST_F(run, recursion_counts_each_moment_once)
{
	add(self, 1, 30, 35);
	add(self, 0, 20, 60);
	add(self, 0, 10, 80);
	add(self, 0, 0, 100);
	ASSERT_EQ(0, load(self));

	EXPECT_TRUE(self->summary.nesting.has_recursion);
	EXPECT_EQ(95, own_ns(&self->summary, 0));
	EXPECT_EQ(3, path_of(&self->summary, "0").calls);
	EXPECT_EQ(100, path_of(&self->summary, "0").sum_ns);
	EXPECT_EQ(5, path_of(&self->summary, "01").sum_ns);
}

TEST_F(run, overlapping_calls_keep_what_they_share)
{
	add(self, 3, 45, 50);
	add(self, 1, 10, 60);
	add(self, 2, 40, 90);
	add(self, 0, 0, 100);
	ASSERT_EQ(0, load(self));

	EXPECT_TRUE(self->summary.nesting.has_overlap);
	EXPECT_EQ(20, own_ns(&self->summary, 0));
	EXPECT_EQ(45, own_ns(&self->summary, 1));
	EXPECT_EQ(45, own_ns(&self->summary, 2));
	EXPECT_EQ(1, path_of(&self->summary, "023").calls);
}

TEST_F(run, rows_from_two_rings_of_one_thread_are_put_in_order)
{
	add(self, 1, 10, 20);
	add(self, 1, 110, 130);
	add(self, 0, 0, 100);
	add(self, 0, 100, 200);
	add(self, 2, 12, 15);
	stored_row(&self->out, 2, (struct region_row){ 50, 60, 2 }, NULL, 0);
	ASSERT_EQ(0, load(self));

	EXPECT_EQ(170, own_ns(&self->summary, 0));
	EXPECT_EQ(27, own_ns(&self->summary, 1));
	EXPECT_EQ(1, path_of(&self->summary, "012").calls);
	EXPECT_EQ(1, path_of(&self->summary, "2").calls);
}

TEST_F(run, the_work_of_the_library_is_nobodys_time)
{
	struct row_detail paused = { DETAIL_PAUSED, 7, 1 }, gauge = { DETAIL_GAUGE, 5 };

	stored_row(&self->out, 1, (struct region_row){ 10, 30, 1 }, &paused, 1);
	stored_row(&self->out, 1, (struct region_row){ 40, 45, 1 }, &gauge, 1);
	paused.first += 6;
	stored_row(&self->out, 1, (struct region_row){ 0, 100, 0 }, &paused, 1);
	ASSERT_EQ(0, load(self));

	EXPECT_EQ(100 - 20 - 6, own_ns(&self->summary, 0));
	EXPECT_EQ(20 - 7, own_ns(&self->summary, 1));
}

TEST_F(run, a_gap_hides_the_own_time_of_the_calls_around_it)
{
	add(self, 1, 10, 20);
	stored_flush(&self->out);
	self->out.header.tid = 1;
	stored_write_block(&self->out, BLOCK_GAP, sizeof(struct block_gap));
	add(self, 0, 0, 100);
	add(self, 1, 110, 120);
	add(self, 2, 100, 200);
	ASSERT_EQ(0, load(self));

	EXPECT_EQ(-1, own_ns(&self->summary, 0));
	EXPECT_TRUE(path_of(&self->summary, "0").has_gap);
	EXPECT_EQ(20, own_ns(&self->summary, 1));
	EXPECT_EQ(90, own_ns(&self->summary, 2));
}

TEST_F(run, a_damaged_block_hides_all_own_times)
{
	add(self, 1, 10, 20);
	stored_flush(&self->out);
	fputs("damaged!", self->out.out);
	add(self, 0, 0, 100);
	ASSERT_EQ(0, load(self));

	EXPECT_EQ(-1, own_ns(&self->summary, 0));
}

/* This file has many pieces, and more paths than are kept. */
TEST_F(run, too_many_paths_cost_only_the_deepest)
{
	uint64_t now_ns = 0;

	for (uint32_t outer = 1; outer < NR_REGIONS; outer++) {
		uint64_t begin_ns = now_ns;

		for (uint32_t inner = 1; inner < NR_REGIONS; inner++, now_ns += 3)
			add(self, inner, now_ns + 1, now_ns + 3);
		add(self, outer, begin_ns, now_ns);
	}
	add(self, 0, 0, now_ns + 5);
	ASSERT_EQ(0, load(self));

	EXPECT_EQ(2, self->summary.nesting.depth_limit);
	EXPECT_EQ(NR_REGIONS, self->summary.nesting.paths.count);
	EXPECT_EQ(3 * (NR_REGIONS - 1), path_of(&self->summary, "07").sum_ns);
	EXPECT_EQ(5, own_ns(&self->summary, 0));
	EXPECT_EQ(3 * (NR_REGIONS - 1), own_ns(&self->summary, 7));
}

/* Makes calls as a thread would. One end in @disorder is not of the latest open call. */
static void invent_calls(struct region_row *rows, uint64_t *seed, uint64_t disorder)
{
	struct region_row open[12];
	size_t depth = 0;
	uint64_t now_ns = 0;

	for (size_t count = 0; count < RANDOM_CALLS;) {
		size_t ended = depth - 1;

		now_ns += 1 + random_next(seed) % 3;
		if (!depth || (depth < ARRAY_SIZE(open) && random_next(seed) % 2)) {
			open[depth++] = (struct region_row){ now_ns, 0,
							     random_next(seed) % RANDOM_REGIONS };
			continue;
		}
		if (random_next(seed) % disorder == 0)
			ended = random_next(seed) % depth;
		rows[count] = open[ended];
		rows[count++].end_ns = now_ns;
		memmove(open + ended, open + ended + 1, (--depth - ended) * sizeof(*open));
	}
}

static int64_t count_own_ns(const struct region_row *rows, size_t index)
{
	const struct region_row *call = &rows[index];
	char *is_covered = calloc(call->end_ns, 1);
	int64_t count = 0;

	for (const struct region_row *inner = rows; inner < call; inner++)
		if (inner->begin_ns >= call->begin_ns)
			memset(is_covered + inner->begin_ns, 1, inner->end_ns - inner->begin_ns);
	for (uint64_t ns = call->begin_ns; ns < call->end_ns; ns++)
		count += !is_covered[ns];
	free(is_covered);
	return count;
}

TEST_F(run, random_calls_of_many_threads_and_ranks_agree_with_a_plain_count)
{
	static struct region_row rows[3][RANDOM_CALLS];
	int64_t expected_ns[RANDOM_REGIONS] = { 0 }, on_paths_ns[RANDOM_REGIONS] = { 0 };
	uint64_t seed = 1, nr_calls = 0;
	const int nr_ranks = 8;

	for (int rank = 0; rank < nr_ranks; rank++) {
		stored_close(&self->out, stored_manifest("node", 0, NS_PER_S));
		open_rank(self, rank, nr_ranks);
		for (size_t thread = 0; thread < ARRAY_SIZE(rows); thread++)
			invent_calls(rows[thread], &seed, 1 << 2 * rank);
		for (size_t i = 0; i < RANDOM_CALLS; i++) {
			for (size_t thread = 0; thread < ARRAY_SIZE(rows); thread++) {
				stored_row(&self->out, 1 + thread, rows[thread][i], NULL, 0);
				expected_ns[rows[thread][i].region] += count_own_ns(rows[thread],
										    i);
			}
		}
	}
	ASSERT_EQ(0, load(self));

	array_for_each(path, &self->summary.nesting.paths) {
		on_paths_ns[path->region] += (int64_t)path->own_ns;
		nr_calls += path->calls;
	}
	EXPECT_EQ(nr_ranks * ARRAY_SIZE(rows) * RANDOM_CALLS, nr_calls);
	for (size_t i = 0; i < RANDOM_REGIONS; i++) {
		EXPECT_EQ(expected_ns[i], own_ns(&self->summary, i));
		EXPECT_EQ(expected_ns[i], on_paths_ns[i]);
	}
}

TEST_HARNESS_MAIN
