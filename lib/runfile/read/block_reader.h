/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads regions.bin a block at a time, stepping over what is damaged. */
#ifndef PERFVAR_RUNFILE_READ_BLOCK_READER_H
#define PERFVAR_RUNFILE_READ_BLOCK_READER_H

#include <stdbool.h>
#include <stdio.h>

#include "runfile/region_blocks.h"
#include "runfile/region_rows.h"

struct block_reader {
	FILE *file;
	char *buffer;
	size_t next, filled;
	/* The place in the file of the buffer's first byte. */
	uint64_t offset;
	/* The file is taken to end here. There is no such limit until the caller sets one. */
	uint64_t size;

	uint64_t damaged_bytes;
	uint64_t first_damage;
	bool cut_off;
};

/* The caller keeps @file, and closes it. Fails with -ENOMEM. */
int block_reader_open(struct block_reader *reader, FILE *file);
void block_reader_close(struct block_reader *reader);

/*
 * Returns the next block, which is good until the next call, or null at the end. If the last
 * block of rows is cut off, it is returned with only its whole rows.
 */
const struct block_header *block_reader_next(struct block_reader *reader);

/* Returns the place in the file that follows the last block which was returned. */
static inline uint64_t block_reader_tell(const struct block_reader *reader)
{
	return reader->offset + reader->next;
}

/* Starts again at the place @begin, and takes the file to end at @end. Returns 0 or -errno. */
int block_reader_seek(struct block_reader *reader, uint64_t begin, uint64_t end);

static inline const void *block_payload(const struct block_header *block)
{
	return block + 1;
}

/* Each row's details are unpacked into @details, which has room for ROW_MAX_DETAILS. */
static inline struct row_unpacker block_rows(const struct block_header *block,
					     struct row_detail *details)
{
	const uint8_t *payload = block_payload(block);

	return (struct row_unpacker){ .next = payload,
				      .end = payload + block->size,
				      .details = details };
}

#endif /* PERFVAR_RUNFILE_READ_BLOCK_READER_H */
