// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints a regions.bin from standard input: "NAME PID TID BEGIN END CPU CPU" or "gap". */

#include <stdlib.h>
#include <string.h>

#include "analysis/region_file.h"

static char *names[BLOCK_MAX_REGIONS];

static void print_item(const struct block_header *block, const void *item)
{
	const struct block_name *name = item;
	const struct block_row *row = item;

	if (block->type == BLOCK_NAMES)
		names[name->region] = strdup(name->name);
	else if (block->type == BLOCK_GAPS)
		puts("gap");
	else if (block->type == BLOCK_ROWS)
		printf("%s %u %u %lu %lu %u %u\n", names[row->region], block->pid, block->tid,
		       row->begin_ns, row->end_ns, row->begin_cpu, row->end_cpu);
}

int main(void)
{
	const struct block_header *block;
	struct region_file file;

	if (region_file_open(&file, stdin))
		return EXIT_FAILURE;
	while ((block = region_file_next(&file)))
		for (size_t i = 0; i < block->count; i++)
			print_item(block, block_item(block, i));
	region_file_close(&file);
	return file.cut_off || file.damaged_bytes;
}
