// SPDX-License-Identifier: GPL-2.0-or-later
/* Every scan of a run gives the same calls, even while the run is still being recorded. */

#include "analysis/summary/summary.h"
#include "base/file.h"
#include "common.h"
#include "runfile/tacvar_journal.h"
#include "stored_run.h"

#define CALLS 20000

FIXTURE(folder)
{
	char path[32];
	struct stored_rank out;
	struct summary summary;
	struct sample lengths;
	struct error error;
};

FIXTURE_SETUP(folder)
{
	snprintf(self->path, sizeof(self->path), "/tmp/stream-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->path));
}

FIXTURE_TEARDOWN(folder)
{
	summary_free(&self->summary);
	free(self->lengths.values.items);
	file_remove_tree(self->path);
}

static void write_run(struct stored_rank *out, const char *folder, const char *name,
		      uint64_t nr_calls)
{
	stored_open(out, folder, 0, 1);
	stored_name(out, 0, name);
	for (uint64_t i = 0; i < nr_calls; i++)
		stored_row(out, 1, (struct region_row){ 0, NS_PER_MS + i }, NULL, 0);
	stored_close(out, stored_manifest("node", 0, NS_PER_S));
}

TEST_F(folder, calls_that_are_added_after_the_first_scan_are_left_out)
{
	write_run(&self->out, self->path, "step", CALLS);
	ASSERT_EQ(0, summary_load(&self->summary, self->path, SUMMARY_SUMS, &self->error));
	write_run(&self->out, self->path, "step", 2 * CALLS);

	ASSERT_EQ(0, summary_collect_region(&self->summary, 0, &self->lengths));
	EXPECT_EQ(CALLS, self->lengths.values.count);
}

TEST_F(folder, a_file_that_is_replaced_between_scans_is_refused)
{
	write_run(&self->out, self->path, "step", CALLS);
	ASSERT_EQ(0, summary_load(&self->summary, self->path, SUMMARY_SUMS, &self->error));

	write_run(&self->out, self->path, "another", CALLS);
	EXPECT_EQ(-ESTALE, summary_collect_region(&self->summary, 0, &self->lengths));

	write_run(&self->out, self->path, "step", CALLS / 2);
	lengths_quantile(&self->summary.regions.items->lengths, 0.9);
	EXPECT_EQ(-ESTALE, summary_refine(&self->summary));
}

/* The header promises @nr_promised rows, and the file has @nr_rows. */
static void write_journal(const char *folder, uint64_t nr_promised, uint64_t nr_rows)
{
	size_t row_size = tacvar_journal_row_size(0, 3);
	struct tacvar_journal_header header = { .version = TACVAR_JOURNAL_VERSION,
						.end = sizeof(header) + nr_promised * row_size };
	FILE *out = stored_create(&(struct stored_rank){ folder }, "a_r0_t0_p1.journal", false);

	memcpy(header.magic, TACVAR_JOURNAL_MAGIC, sizeof(header.magic));
	fwrite(&header, sizeof(header), 1, out);
	for (uint64_t i = 0; i < nr_rows; i++) {
		struct tacvar_journal_row row = { .elapsed_ns = (int64_t)i, .source_length = 3 };

		fwrite(&row, sizeof(row), 1, out);
		fwrite("a.c\0\0\0\0", 8, 1, out);
	}
	fclose(out);
}

TEST_F(folder, a_journal_of_many_pieces_gives_each_row_once)
{
	write_journal(self->path, CALLS, CALLS + 5);
	ASSERT_EQ(0, summary_load(&self->summary, self->path, SUMMARY_QUANTILES, &self->error));
	EXPECT_EQ(CALLS * (CALLS - 1ULL) / 2, self->summary.regions.items->sum_ns);
	EXPECT_NEAR((CALLS - 1) / 2.0, self->summary.regions.items->distribution.median, 0);
	EXPECT_EQ(1, notes_count(self->summary.run.damage));

	write_journal(self->path, 2 * CALLS, 2 * CALLS);
	ASSERT_EQ(0, summary_collect_region(&self->summary, 0, &self->lengths));
	EXPECT_EQ(CALLS, self->lengths.values.count);
}

TEST_F(folder, a_journal_that_is_cut_off_keeps_its_whole_rows)
{
	write_journal(self->path, CALLS, CALLS - 5);
	ASSERT_EQ(0, summary_load(&self->summary, self->path, SUMMARY_SUMS, &self->error));
	EXPECT_EQ(CALLS - 5, region_recorded(self->summary.regions.items));
	EXPECT_NE(NULL, notes_find(self->summary.run.damage, "part of a_r0_t0_p1.journal"));
}

TEST_HARNESS_MAIN
