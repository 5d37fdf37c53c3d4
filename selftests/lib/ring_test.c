// SPDX-License-Identifier: GPL-2.0-or-later
/* A writer, a drainer and the file's reader, joined by a small ring. */

#include <fcntl.h>
#include <sys/mman.h>

#include "analysis/region_file.h"
#include "common.h"
#include "core/writer.h"
#include "sampler/ring_reader.h"

#define NR_ROWS 16
#define NR_CALLS 20000
#define MAX_DETAILS 3

struct totals {
	uint64_t count, sum, max;
};

FIXTURE(ring)
{
	struct perfvar_writer writer;
	struct perfvar_open_calls calls;
	struct ring_context context;
	struct ring_reader reader;
	struct output output;
	FILE *file;
};

FIXTURE_SETUP(ring)
{
	int memfd = memfd_create("ring", MFD_ALLOW_SEALING);
	size_t bytes = perfvar_ring_bytes(NR_ROWS);

	ASSERT_EQ(0, ftruncate(memfd, bytes) ?: fcntl(memfd, F_ADD_SEALS, F_SEAL_SHRINK));
	self->writer.ring = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memfd, 0);
	ASSERT_NE(MAP_FAILED, self->writer.ring);
	self->writer.ring->nr_rows = NR_ROWS;

	self->file = tmpfile();
	ASSERT_EQ(0, output_open(&self->output, dup(fileno(self->file))));
	self->context.log = (struct region_log){ &self->output, json_object() };
	self->context.missing = json_array();
	self->context.line.mult = 1ULL << PERFVAR_TIME_SHIFT;
	ASSERT_EQ(0, ring_reader_open(&self->reader, &self->context, memfd, getpid()));

	ASSERT_EQ(0, perfvar_region("only"));
	perfvar_writer_start(&self->writer, &self->calls, &(struct perfvar_recorder){ .every = 1 });
}

FIXTURE_TEARDOWN(ring)
{
	fclose(self->file);
}

static void add(struct totals *totals, uint64_t count, uint64_t sum, uint64_t max)
{
	totals->count += count;
	totals->sum += sum;
	totals->max = max > totals->max ? max : totals->max;
}

/* Call number i begins at time i, so the file shows exactly which are missing. */
static struct totals write_calls(FIXTURE_DATA(ring) * self, uint64_t random)
{
	struct totals totals = { 0 };

	for (uint64_t i = 0; i < NR_CALLS; i++) {
		uint64_t length = random_next(&random) % 100000;
		struct perfvar_row slots[MAX_DETAILS + 1];
		size_t count = 0;

		for (; count < i % (MAX_DETAILS + 1); count++)
			slots[count] = (struct perfvar_row){ i, count, PERFVAR_ROW_DETAIL | count,
							     0, 0 };
		slots[count++] = (struct perfvar_row){ .begin = i, .end = i + length };
		perfvar_writer_put(&self->writer, slots, count);
		add(&totals, 1, length, length);
		if (random_next(&random) % NR_ROWS == 0)
			ring_reader_drain(&self->reader);
		if (random_next(&random) % 1000 == 0)
			ring_reader_write_tallies(&self->reader);
	}
	ring_reader_drain(&self->reader);
	ring_reader_write_tallies(&self->reader);
	output_close(&self->output);
	rewind(self->file);
	return totals;
}

TEST_F(ring, totals_are_exact_and_every_gap_is_marked)
{
	struct totals written = write_calls(self, 1), read = { 0 };
	uint64_t next_call = 0, gaps = 0;
	const struct block_header *block;
	struct region_file file;
	bool in_gap = false;

	ASSERT_EQ(0, region_file_open(&file, self->file));
	while ((block = region_file_next(&file))) {
		const struct block_tally *tally = block_payload(block);
		const struct block_gap *gap = block_payload(block);
		struct row_unpacker rows = block_rows(block);

		if (block->type == BLOCK_TALLY)
			add(&read, tally->dropped, tally->dropped_sum_ns, tally->dropped_max_ns);
		if (block->type == BLOCK_GAP) {
			ASSERT_EQ(next_call, gap->begin_ns);
			in_gap = true;
			gaps++;
		}
		for (size_t i = 0; i < block->nr_rows; i++) {
			const struct region_row *row = &rows.row;

			ASSERT_TRUE(row_unpack(&rows));
			ASSERT_EQ(gettid(), block->tid);
			ASSERT_EQ(row->begin_ns % (MAX_DETAILS + 1), rows.nr_details);
			for (size_t j = 0; j < rows.nr_details; j++) {
				struct row_detail expected = { j, row->begin_ns, j };

				ASSERT_EQ(0, memcmp(&expected, &rows.details[j], sizeof(expected)));
			}
			ASSERT_EQ(in_gap, row->begin_ns != next_call);
			add(&read, 1, row->end_ns - row->begin_ns, row->end_ns - row->begin_ns);
			next_call = row->begin_ns + 1;
			in_gap = false;
		}
	}
	EXPECT_GT(gaps, 100);
	EXPECT_EQ(written.count, read.count);
	EXPECT_EQ(written.sum, read.sum);
	EXPECT_EQ(written.max, read.max);
	EXPECT_EQ(0, json_array_size(self->context.missing));
}

TEST_F(ring, the_recorder_can_switch_a_thread_to_the_system_clock)
{
	struct perfvar_row row = { 0 };

	EXPECT_EQ(PERFVAR_MODE_PLAIN, self->writer.thread.mode);
	self->context.unit = PERFVAR_UNIT_NS;
	ring_reader_drain(&self->reader);
	EXPECT_EQ(0, *self->writer.thread.limit);

	perfvar_writer_put(&self->writer, &row, 1);
	EXPECT_EQ(PERFVAR_MODE_LIBRARY, self->writer.thread.mode);
	EXPECT_EQ(1, ring_reader_waiting(&self->reader));
}

TEST_F(ring, a_scribbled_ring_is_noted_and_harmless)
{
	struct perfvar_ring *ring = self->writer.ring;
	uint32_t *words = (uint32_t *)perfvar_ring_rows(ring);
	uint64_t random = 1;

	for (int round = 0; round < 1000; round++) {
		for (size_t i = 0; i < NR_ROWS * sizeof(struct perfvar_row) / sizeof(*words); i++)
			words[i] = random_next(&random) >> random_next(&random) % 40;
		ring->head = self->reader.tail + random_next(&random) % (2 * NR_ROWS) - 4;
		ring->nr_regions = random_next(&random);
		ring_reader_drain(&self->reader);
	}
	EXPECT_EQ(1, json_array_size(self->context.missing));
}

TEST_HARNESS_MAIN
