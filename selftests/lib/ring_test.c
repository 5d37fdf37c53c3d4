// SPDX-License-Identifier: GPL-2.0-or-later
/* A writer, a drainer and the file's reader, joined by a small ring. */

#include <stdlib.h>

#include "common.h"
#include "record/sources/regions/ring_reader.h"
#include "runfile/read/block_reader.h"
#include "runtime/core/writer.h"

#define MAX_DETAILS 3

static const char name[PERFVAR_MAX_NAME_LENGTH + 1] = "only";

struct totals {
	uint64_t count, sum, max;
};

FIXTURE(ring)
{
	struct perfvar_writer writer;
	struct perfvar_open_calls calls;
	struct ring_context context;
	struct ring_names names;
	uint64_t nr_names;
	struct ring_reader reader;
	struct output output;
	FILE *file;
};

FIXTURE_VARIANT(ring)
{
	uint64_t nr_rows, nr_calls;
};

FIXTURE_VARIANT_ADD(ring, within_a_segment){ 16, 20000 };
FIXTURE_VARIANT_ADD(ring, of_four_segments){ 4096, 2000000 };

FIXTURE_SETUP(ring)
{
	struct perfvar_ring *ring = calloc(1, perfvar_ring_bytes(variant->nr_rows));

	ASSERT_NE(NULL, ring);
	ring->nr_rows = variant->nr_rows;
	self->file = tmpfile();
	ASSERT_EQ(0, output_open(&self->output, dup(fileno(self->file))));
	self->context.log = (struct region_log){ &self->output };
	self->context.missing = notes_new();
	self->context.line.mult = 1ULL << PERFVAR_TIME_SHIFT;
	self->nr_names = 1;
	self->names = (struct ring_names){ .first = name, .count = &self->nr_names };
	self->reader = (struct ring_reader){ .context = &self->context,
					     .names = &self->names,
					     .ring = ring,
					     .nr_rows = ring->nr_rows };

	self->writer.ring = ring;
	perfvar_writer_start(&self->writer, &self->calls, &(struct perfvar_recorder){ .every = 1 });
}

FIXTURE_TEARDOWN(ring)
{
	output_close(&self->output);
	fclose(self->file);
	free(self->reader.tallies.items);
	free(self->names.ids.items);
	notes_free(self->context.missing);
	map_free(&self->context.log.ids);
	free(self->writer.ring);
}

static void add(struct totals *totals, uint64_t count, uint64_t sum, uint64_t max)
{
	totals->count += count;
	totals->sum += sum;
	totals->max = max > totals->max ? max : totals->max;
}

/* Call number i begins at time i, so the file shows exactly which are missing. */
static struct totals write_calls(FIXTURE_DATA(ring) * self, uint64_t nr_calls, uint64_t random)
{
	struct totals totals = { 0 };

	for (uint64_t i = 0; i < nr_calls; i++) {
		uint64_t length = random_next(&random) % 100000;
		struct perfvar_row slots[MAX_DETAILS + 1];
		size_t count = 0;

		for (; count < i % (MAX_DETAILS + 1); count++)
			slots[count] = (struct perfvar_row){ i, count, PERFVAR_ROW_DETAIL | count,
							     0, 0 };
		slots[count++] = (struct perfvar_row){ .begin = i, .end = i + length };
		perfvar_writer_put(&self->writer, slots, count);
		add(&totals, 1, length, length);
		if (random_next(&random) % self->reader.nr_rows == 0)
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
	struct totals written = write_calls(self, variant->nr_calls, 1), read = { 0 };
	uint64_t next_call = 0, gaps = 0;
	const struct block_header *block;
	struct block_reader file;
	bool in_gap = false;

	ASSERT_EQ(0, block_reader_open(&file, self->file));
	while ((block = block_reader_next(&file))) {
		const struct block_tally *tally = block_payload(block);
		const struct block_gap *gap = block_payload(block);
		struct row_detail unpacked[ROW_MAX_DETAILS];
		struct row_unpacker rows = block_rows(block, unpacked);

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
	block_reader_close(&file);
	EXPECT_GT(gaps, 100);
	EXPECT_EQ(written.count, read.count);
	EXPECT_EQ(written.sum, read.sum);
	EXPECT_EQ(written.max, read.max);
	EXPECT_EQ(0, notes_count(self->context.missing));
}

TEST_F(ring, it_takes_only_the_segments_that_rows_have_waited_in)
{
	struct perfvar_row row = { 0 };

	for (size_t i = 0; i < 100 * PERFVAR_SEGMENT_ROWS; i++) {
		perfvar_writer_put(&self->writer, &row, 1);
		if (i % 7 == 0)
			ring_reader_drain(&self->reader);
	}
	EXPECT_EQ(2, self->writer.nr_segments);
	for (size_t i = 0; i < 2 * variant->nr_rows; i++)
		perfvar_writer_put(&self->writer, &row, 1);
	EXPECT_EQ(variant->nr_rows, ring_reader_waiting(&self->reader));
	EXPECT_LE(self->writer.nr_segments, perfvar_ring_nr_segments(variant->nr_rows));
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
	uint32_t *words = (uint32_t *)(ring + 1);
	size_t bytes = perfvar_segment_offset(variant->nr_rows, 2) - sizeof(*ring);
	uint64_t random = 1;

	for (int round = 0; round < 1000; round++) {
		for (size_t i = 0; i < bytes / sizeof(*words); i++)
			words[i] = random_next(&random) >> random_next(&random) % 40;
		ring->head = self->reader.tail + random_next(&random) % (2 * variant->nr_rows) - 4;
		self->nr_names = random_next(&random);
		ring_reader_drain(&self->reader);
	}
	EXPECT_EQ(1, notes_count(self->context.missing));
}

TEST_HARNESS_MAIN
