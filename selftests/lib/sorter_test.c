// SPDX-License-Identifier: GPL-2.0-or-later
/* The external sort, with a buffer so small that it needs many pieces. */

#include "common.h"
#include "analysis/sorter.h"

struct record {
	struct sorter_record record;
	uint16_t key;
	uint32_t serial;
	/* Records of different sizes cross the ends of the windows at different places. */
	uint64_t copies[20];
};

static int by_key(const void *left, const void *right)
{
	return ((const struct record *)left)->key - ((const struct record *)right)->key;
}

static void add_records(struct sorter *sorter, uint32_t count, uint64_t *random)
{
	for (uint32_t serial = 0; serial < count; serial++) {
		size_t nr_copies = serial % 21;
		struct record record = { { 8 + 8 * nr_copies }, random_next(random) % 100, serial };

		for (size_t i = 0; i < nr_copies; i++)
			record.copies[i] = serial;
		sorter_add(sorter, &record.record);
	}
	sorter_finish(sorter);
}

TEST(every_record_comes_back_whole_and_equal_ones_keep_their_order)
{
	static const uint32_t counts[] = { 0, 1, 50, 100, 1000, 100000 };
	struct sorter sorter = { by_key, 8192 };
	uint64_t random = 1;

	for (size_t round = 0; round < ARRAY_SIZE(counts); round++) {
		const struct record *record;
		uint64_t last = 0, count = 0;

		add_records(&sorter, counts[round], &random);
		EXPECT_EQ(counts[round] >= 100, sorter.file != NULL);
		for (; (record = sorter_next(&sorter)); count++) {
			uint64_t place = ((uint64_t)record->key << 32 | record->serial) + 1;

			ASSERT_GT(place, last);
			ASSERT_EQ(8 + 8 * (record->serial % 21), record->record.size);
			for (size_t i = 0; i < record->serial % 21; i++)
				ASSERT_EQ(record->serial, record->copies[i]);
			last = place;
		}
		EXPECT_EQ(counts[round], count);
		EXPECT_EQ(NULL, sorter_next(&sorter));
		EXPECT_EQ(0, sorter_clear(&sorter));
	}
}

TEST(a_missing_temporary_folder_is_an_error)
{
	struct sorter sorter = { by_key, 8192 };
	uint64_t random = 1;

	setenv("TMPDIR", "/no/such/folder", true);
	add_records(&sorter, 1000, &random);
	EXPECT_EQ(NULL, sorter_next(&sorter));
	EXPECT_EQ(-ENOENT, sorter_clear(&sorter));
}

TEST_HARNESS_MAIN
