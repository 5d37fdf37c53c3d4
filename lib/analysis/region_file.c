// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/region_file.h"
#include "util/macros.h"

#define ALIGNMENT 8
#define MAX_BLOCK (sizeof(struct block_header) + BLOCK_MAX_PAYLOAD)
#define BUFFER_SIZE (4 * MAX_BLOCK)

int region_file_open(struct region_file *reader, FILE *file)
{
	*reader = (struct region_file){ .file = file, .buffer = malloc(BUFFER_SIZE) };
	return reader->buffer ? 0 : -ENOMEM;
}

void region_file_close(struct region_file *reader)
{
	free(reader->buffer);
}

/* Returns the bytes at hand: a whole block's worth, unless the file ends first. */
static size_t fill(struct region_file *reader)
{
	size_t left = reader->filled - reader->next;

	if (left < MAX_BLOCK && !feof(reader->file) && !ferror(reader->file)) {
		memmove(reader->buffer, reader->buffer + reader->next, left);
		reader->offset += reader->next;
		reader->next = 0;
		reader->filled = left +
				 fread(reader->buffer + left, 1, BUFFER_SIZE - left, reader->file);
	}
	return reader->filled - reader->next;
}

/* Zero for an unknown type. */
static size_t known_item_size(const struct block_header *block)
{
	static const size_t item_sizes[] = {
		[BLOCK_NAMES] = sizeof(struct block_name),
		[BLOCK_ROWS] = sizeof(struct block_row),
		[BLOCK_GAPS] = sizeof(struct block_gap),
		[BLOCK_TALLIES] = sizeof(struct block_tally),
	};

	return block->type < ARRAY_SIZE(item_sizes) ? item_sizes[block->type] : 0;
}

static bool is_plausible(const struct block_header *block)
{
	return block->magic == BLOCK_MAGIC && block->item_size && !(block->item_size % ALIGNMENT) &&
	       block_payload_size(block) <= BLOCK_MAX_PAYLOAD &&
	       block->item_size >= known_item_size(block);
}

/* With no checksum to go by, tells a block that is cut off from a damaged length. */
static bool is_cut_off(const struct block_header *block, size_t available)
{
	const uint32_t magic = BLOCK_MAGIC;

	if (block->item_size != known_item_size(block))
		return false;

	for (size_t at = sizeof(*block); at + sizeof(magic) <= available; at += ALIGNMENT)
		if (!memcmp((const char *)block + at, &magic, sizeof(magic)))
			return false;
	return true;
}

const struct block_header *region_file_next(struct region_file *reader)
{
	size_t available;

	while ((available = fill(reader)) >= sizeof(struct block_header)) {
		struct block_header *block = (struct block_header *)(reader->buffer + reader->next);
		size_t size = sizeof(*block) + block_payload_size(block);

		if (is_plausible(block) && size <= available &&
		    block->checksum == block_checksum(block)) {
			reader->next += size;
			return block;
		}
		if (is_plausible(block) && size > available && is_cut_off(block, available)) {
			block->count = (available - sizeof(*block)) / block->item_size;
			reader->cut_off = true;
			reader->next = reader->filled;
			return block;
		}

		if (!reader->damaged_bytes)
			reader->first_damage = reader->offset + reader->next;
		reader->damaged_bytes += ALIGNMENT;
		reader->next += ALIGNMENT;
	}
	reader->cut_off |= available != 0;
	return NULL;
}
