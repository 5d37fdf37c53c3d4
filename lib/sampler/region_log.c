// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "sampler/region_log.h"

struct block_header *region_log_begin(struct region_log *log, struct block_header header,
				      size_t max_count)
{
	struct block_header *block = output_reserve(log->output,
						    sizeof(header) + max_count * header.item_size);

	*block = header;
	block->magic = BLOCK_MAGIC;
	return block;
}

void region_log_end(struct region_log *log, struct block_header *header)
{
	if (!header->count)
		return;
	if (header->type == BLOCK_ROWS)
		log->output->rows += header->count;
	header->checksum = block_checksum(header);
	output_commit(log->output, (char *)(header + 1) + block_payload_size(header));
}

void region_log_item(struct region_log *log, struct block_header header, const void *item)
{
	struct block_header *block = region_log_begin(log, header, 1);

	memcpy(block + 1, item, header.item_size);
	block->count = 1;
	region_log_end(log, block);
}

int region_log_id(struct region_log *log, const char *name)
{
	struct block_header header = { .type = BLOCK_NAMES,
				       .item_size = sizeof(struct block_name) };
	struct block_name item = { .region = json_object_size(log->ids) };
	const json_t *known = json_object_get(log->ids, name);

	if (known)
		return (int)json_integer_value(known);
	if (item.region == BLOCK_MAX_REGIONS)
		return -ENOSPC;
	/* Names are bytes, and need not be UTF-8. */
	if (json_object_set_new_nocheck(log->ids, name, json_integer(item.region)))
		return -ENOMEM;

	snprintf(item.name, sizeof(item.name), "%s", name);
	region_log_item(log, header, &item);
	return (int)item.region;
}
