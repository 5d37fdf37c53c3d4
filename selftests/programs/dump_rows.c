// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints a regions.bin from standard input: "gap", or "NAME PID TID BEGIN END CPU CPU"
 * and "KEY FIRST SECOND" for each detail.
 */

#include <stdlib.h>
#include <string.h>

#include "runfile/read/block_reader.h"

static char *names[BLOCK_MAX_REGIONS];

static void print_block(const struct block_header *block)
{
	const struct block_name *name = block_payload(block);
	struct row_detail unpacked[ROW_MAX_DETAILS];
	struct row_unpacker rows = block_rows(block, unpacked);
	const struct region_row *row = &rows.row;

	if (block->type == BLOCK_NAME)
		names[name->region] = strdup(name->name);
	if (block->type == BLOCK_GAP)
		puts("gap");
	for (size_t i = 0; i < block->nr_rows && row_unpack(&rows); i++) {
		printf("%s %u %u %lu %lu %u %u", names[row->region], block->pid, block->tid,
		       row->begin_ns, row->end_ns, row->begin_cpu, row->end_cpu);
		for (size_t j = 0; j < rows.nr_details; j++)
			printf(" %lu %lu %lu", rows.details[j].key, rows.details[j].first,
			       rows.details[j].second);
		putchar('\n');
	}
}

int main(void)
{
	const struct block_header *block;
	struct block_reader file;

	if (block_reader_open(&file, stdin))
		return EXIT_FAILURE;
	while ((block = block_reader_next(&file)))
		print_block(block);
	block_reader_close(&file);
	return file.cut_off || file.damaged_bytes;
}
