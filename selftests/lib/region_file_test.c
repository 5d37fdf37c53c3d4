// SPDX-License-Identifier: GPL-2.0-or-later
/* Whatever happens to regions.bin, no wrong row comes out and the harm is noticed. */

#include "analysis/region_file.h"
#include "common.h"

#define NR_BLOCKS 20
#define ROWS 10

struct full_block {
	struct block_header header;
	struct block_row rows[ROWS];
};

struct outcome {
	uint64_t rows, wrong_rows;
	bool noticed;
};

FIXTURE(file)
{
	struct full_block blocks[NR_BLOCKS];
};

FIXTURE_SETUP(file)
{
	for (size_t b = 0; b < NR_BLOCKS; b++) {
		struct full_block *block = &self->blocks[b];

		block->header = (struct block_header){
			BLOCK_MAGIC, 0, BLOCK_ROWS, sizeof(struct block_row), ROWS, 1, 1
		};
		for (size_t i = 0; i < ROWS; i++)
			block->rows[i] = (struct block_row){ b * ROWS + i, 3 * (b * ROWS + i), 0, 0,
							     0 };
		block->header.checksum = block_checksum(&block->header);
	}
}

FIXTURE_TEARDOWN(file)
{
}

static struct outcome read_back(void *data, size_t size)
{
	FILE *stream = fmemopen(data, size, "r");
	struct outcome outcome = { 0 };
	const struct block_header *block;
	struct region_file file;

	region_file_open(&file, stream);
	while ((block = region_file_next(&file))) {
		for (size_t i = 0; block->type == BLOCK_ROWS && i < block->count; i++) {
			const struct block_row *row = block_item(block, i);

			outcome.rows++;
			outcome.wrong_rows += row->end_ns != 3 * row->begin_ns || row->region ||
					      row->begin_cpu || row->end_cpu || block->tid != 1;
		}
	}
	outcome.noticed = file.cut_off || file.damaged_bytes;
	region_file_close(&file);
	fclose(stream);
	return outcome;
}

TEST_F(file, a_cut_keeps_every_whole_row_before_it)
{
	for (size_t size = 1; size <= sizeof(self->blocks); size++) {
		struct outcome outcome = read_back(self->blocks, size);
		size_t rest = size % sizeof(struct full_block),
		       header = sizeof(struct block_header);
		size_t whole = size / sizeof(struct full_block) * ROWS;

		ASSERT_EQ(whole + (rest > header ? (rest - header) / sizeof(struct block_row) : 0),
			  outcome.rows);
		ASSERT_EQ(0, outcome.wrong_rows);
		ASSERT_EQ(rest != 0, outcome.noticed);
	}
}

TEST_F(file, any_flipped_bit_costs_at_most_its_block)
{
	unsigned char *bytes = (unsigned char *)self->blocks;

	for (size_t bit = 0; bit < 8 * sizeof(self->blocks); bit++) {
		struct outcome outcome;

		bytes[bit / 8] ^= 1 << bit % 8;
		outcome = read_back(bytes, sizeof(self->blocks));
		bytes[bit / 8] ^= 1 << bit % 8;

		ASSERT_TRUE(outcome.noticed);
		ASSERT_EQ(0, outcome.wrong_rows) TH_LOG("bit %zu", bit);
		ASSERT_GE(outcome.rows, (NR_BLOCKS - 1) * ROWS);
	}
}

TEST_F(file, a_block_of_a_later_release_is_no_damage)
{
	struct outcome outcome;

	self->blocks[3].header.type = 999;
	self->blocks[3].header.checksum = block_checksum(&self->blocks[3].header);
	outcome = read_back(self->blocks, sizeof(self->blocks));
	EXPECT_EQ((NR_BLOCKS - 1) * ROWS, outcome.rows);
	EXPECT_FALSE(outcome.noticed);
}

TEST_HARNESS_MAIN
