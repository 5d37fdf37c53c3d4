// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the blocks of regions.bin by their magic number, and checks their checksums. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/macros.h"
#include "runfile/read/block_reader.h"

#define MAX_BLOCK (sizeof(struct block_header) + BLOCK_MAX_PAYLOAD)
#define BUFFER_SIZE (4 * MAX_BLOCK)

int block_reader_open(struct block_reader *reader, FILE *file)
{
	*reader = (struct block_reader){ .file = file,
					 .buffer = malloc(BUFFER_SIZE),
					 .size = UINT64_MAX };
	return reader->buffer ? 0 : -ENOMEM;
}

void block_reader_close(struct block_reader *reader)
{
	free(reader->buffer);
}

int block_reader_seek(struct block_reader *reader, uint64_t begin, uint64_t end)
{
	*reader = (struct block_reader){ reader->file, reader->buffer, .offset = begin,
					 .size = end };
	return fseeko(reader->file, (off_t)begin, SEEK_SET) ? -errno : 0;
}

/* Returns how many bytes the buffer has: room for any block, unless the file ends first. */
static size_t fill(struct block_reader *reader)
{
	size_t left = reader->filled - reader->next;
	uint64_t unread = reader->size - (reader->offset + reader->filled);

	if (left < MAX_BLOCK && unread && !feof(reader->file) && !ferror(reader->file)) {
		memmove(reader->buffer, reader->buffer + reader->next, left);
		reader->offset += reader->next;
		reader->next = 0;
		reader->filled = left + fread(reader->buffer + left, 1,
					      MIN(BUFFER_SIZE - left, unread), reader->file);
	}
	return reader->filled - reader->next;
}

static bool is_plausible(const struct block_header *block)
{
	static const size_t min_sizes[] = {
		[BLOCK_NAME] = sizeof(struct block_name),
		[BLOCK_GAP] = sizeof(struct block_gap),
		[BLOCK_TALLY] = sizeof(struct block_tally),
	};

	return block->magic == BLOCK_MAGIC && !(block->size % BLOCK_ALIGNMENT) &&
	       block->size <= BLOCK_MAX_PAYLOAD &&
	       (block->type >= ARRAY_SIZE(min_sizes) || block->size >= min_sizes[block->type]);
}

/* If another block follows, this one is not cut off: its size is damaged. */
static bool is_last(const struct block_header *block, size_t available)
{
	const uint32_t magic = BLOCK_MAGIC;

	for (size_t at = sizeof(*block); at + sizeof(magic) <= available; at += BLOCK_ALIGNMENT)
		if (!memcmp((const char *)block + at, &magic, sizeof(magic)))
			return false;
	return true;
}

/* Shortens a block that is cut off to its whole rows. */
static const struct block_header *salvage(struct block_header *block, size_t available)
{
	struct row_detail details[ROW_MAX_DETAILS];
	struct row_unpacker rows;
	uint16_t whole = 0;

	if (block->type != BLOCK_ROWS)
		return NULL;

	block->size = available - sizeof(*block);
	rows = block_rows(block, details);
	while (whole < block->nr_rows && row_unpack(&rows))
		whole++;
	block->nr_rows = whole;
	return block;
}

const struct block_header *block_reader_next(struct block_reader *reader)
{
	size_t available;

	while ((available = fill(reader)) >= sizeof(struct block_header)) {
		struct block_header *block = (struct block_header *)(reader->buffer + reader->next);
		size_t size = sizeof(*block) + block->size;

		if (is_plausible(block) && size <= available &&
		    block->checksum == block_checksum(block)) {
			reader->next += size;
			return block;
		}
		if (is_plausible(block) && size > available && is_last(block, available)) {
			reader->cut_off = true;
			reader->next = reader->filled;
			return salvage(block, available);
		}

		if (!reader->damaged_bytes)
			reader->first_damage = reader->offset + reader->next;
		reader->damaged_bytes += BLOCK_ALIGNMENT;
		reader->next += BLOCK_ALIGNMENT;
	}
	reader->cut_off |= available != 0;
	return NULL;
}
