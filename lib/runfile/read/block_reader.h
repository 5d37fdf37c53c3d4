/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads regions.bin a block at a time, stepping over what is damaged. */
#ifndef PERFVAR_RUNFILE_READ_BLOCK_READER_H
#define PERFVAR_RUNFILE_READ_BLOCK_READER_H

#include <stdbool.h>
#include <stdio.h>

#include "runfile/region_blocks.h"
#include "runfile/region_rows.h"

struct region_file {
	FILE *file;
	char *buffer;
	size_t next, filled;
	/* Of the buffer's first byte. */
	uint64_t offset;

	uint64_t damaged_bytes;
	uint64_t first_damage;
	bool cut_off;
};

/* @file stays the caller's. */
int region_file_open(struct region_file *reader, FILE *file);
void region_file_close(struct region_file *reader);

/*
 * Returns the next block, good until the next call, or null at the end. A last
 * block of rows that was cut off comes with the rows that are whole.
 */
const struct block_header *region_file_next(struct region_file *reader);

static inline const void *block_payload(const struct block_header *block)
{
	return block + 1;
}

static inline struct row_unpacker block_rows(const struct block_header *block)
{
	const uint8_t *payload = block_payload(block);

	return (struct row_unpacker){ .next = payload, .end = payload + block->size };
}

#endif /* PERFVAR_RUNFILE_READ_BLOCK_READER_H */
