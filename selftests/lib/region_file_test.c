// SPDX-License-Identifier: GPL-2.0-or-later
/* Whatever happens to regions.bin, no wrong row comes out and the harm is noticed. */

#include <sys/param.h>

#include "common.h"
#include "runfile/read/block_reader.h"

#define NR_BLOCKS 20
#define ROWS 10
#define NR_ROWS (NR_BLOCKS * ROWS)

struct outcome {
	uint64_t rows, wrong_rows;
	bool noticed;
};

FIXTURE(file)
{
	uint64_t bytes[2 * NR_ROWS * ROW_MAX_PACKED_SIZE / sizeof(uint64_t)];
	size_t size;
	struct region_row rows[NR_ROWS];
	/* The offsets just past each row and each block. */
	size_t row_ends[NR_ROWS], block_ends[NR_BLOCKS];
};

/* Of any magnitude. */
static uint64_t any_number(uint64_t *random)
{
	return (random_next(random) << 32 ^ random_next(random)) >> random_next(random) % 64;
}

FIXTURE_SETUP(file)
{
	uint8_t *start = (uint8_t *)self->bytes;
	uint64_t random = 1;

	for (size_t b = 0; b < NR_BLOCKS; b++) {
		struct block_header *block = (struct block_header *)(start + self->size);
		struct row_packer packer = { .next = (uint8_t *)(block + 1) };

		for (size_t i = b * ROWS; i < (b + 1) * ROWS; i++) {
			self->rows[i].begin_ns = any_number(&random);
			self->rows[i].end_ns = any_number(&random);
			self->rows[i].region = any_number(&random) % BLOCK_MAX_REGIONS;
			self->rows[i].begin_cpu = i % 4 ? 7 : any_number(&random);
			self->rows[i].end_cpu = i % 5 ? 7 : any_number(&random);
			row_pack(&packer, self->rows[i],
				 &(struct row_detail){ i, any_number(&random), 1 }, i % 3 == 0);
			self->row_ends[i] = packer.next - start;
		}
		self->size = roundup(packer.next - start, BLOCK_ALIGNMENT);
		self->block_ends[b] = self->size;

		*block = (struct block_header){
			.magic = BLOCK_MAGIC, .type = BLOCK_ROWS, .nr_rows = ROWS, .tid = b
		};
		block->size = start + self->size - (uint8_t *)(block + 1);
		block->checksum = block_checksum(block);
	}
}

FIXTURE_TEARDOWN(file)
{
}

static struct outcome read_back(FIXTURE_DATA(file) * self, size_t size)
{
	FILE *stream = fmemopen(self->bytes, size, "r");
	struct outcome outcome = { 0 };
	const struct block_header *block;
	struct block_reader file;

	block_reader_open(&file, stream);
	while ((block = block_reader_next(&file))) {
		struct row_detail unpacked[ROW_MAX_DETAILS];
		struct row_unpacker rows = block_rows(block, unpacked);

		for (size_t i = 0; block->type == BLOCK_ROWS && i < block->nr_rows; i++) {
			outcome.rows++;
			outcome.wrong_rows += !row_unpack(&rows) ||
					      memcmp(&rows.row, &self->rows[block->tid * ROWS + i],
						     sizeof(rows.row)) != 0;
		}
	}
	outcome.noticed = file.cut_off || file.damaged_bytes;
	block_reader_close(&file);
	fclose(stream);
	return outcome;
}

TEST(a_known_row_packs_to_known_bytes)
{
	uint8_t bytes[2 * ROW_MAX_PACKED_SIZE];
	struct row_packer packer = { .next = bytes };

	row_pack(&packer, (struct region_row){ 295, 300, 3, 1, 2 }, NULL, 0);
	row_pack(&packer, (struct region_row){ 310, 330, 3, 2, 2 },
		 &(struct row_detail){ 4, 1, 130 }, 1);
	ASSERT_EQ(14, packer.next - bytes);
	EXPECT_EQ(0, memcmp(bytes, "\x0d\xac\x02\x05\x01\x02\x0e\x1e\x14\x01\x04\x01\x82\x01", 14));
}

TEST_F(file, a_cut_keeps_every_whole_row_before_it)
{
	size_t rows = 0, blocks = 0;

	for (size_t size = 1; size <= self->size; size++) {
		struct outcome outcome = read_back(self, size);
		bool between_blocks = size == self->block_ends[blocks];

		rows += rows < NR_ROWS && size == self->row_ends[rows];
		blocks += between_blocks;
		ASSERT_EQ(rows, outcome.rows);
		ASSERT_EQ(0, outcome.wrong_rows);
		ASSERT_EQ(!between_blocks, outcome.noticed);
	}
	EXPECT_EQ(NR_ROWS, rows);
}

TEST_F(file, any_flipped_bit_costs_at_most_its_block)
{
	uint8_t *bytes = (uint8_t *)self->bytes;

	for (size_t bit = 0; bit < 8 * self->size; bit++) {
		struct outcome outcome;

		bytes[bit / 8] ^= 1 << bit % 8;
		outcome = read_back(self, self->size);
		bytes[bit / 8] ^= 1 << bit % 8;

		ASSERT_TRUE(outcome.noticed);
		ASSERT_EQ(0, outcome.wrong_rows);
		ASSERT_GE(outcome.rows, NR_ROWS - ROWS);
	}
}

TEST_F(file, a_block_of_a_later_release_is_no_damage)
{
	struct block_header *first = (struct block_header *)self->bytes;
	struct outcome outcome;

	first->type = 999;
	first->checksum = block_checksum(first);
	outcome = read_back(self, self->size);
	EXPECT_EQ(NR_ROWS - ROWS, outcome.rows);
	EXPECT_FALSE(outcome.noticed);
}

TEST_HARNESS_MAIN
