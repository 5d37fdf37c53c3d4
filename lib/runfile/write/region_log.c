// SPDX-License-Identifier: GPL-2.0-or-later
/* Pads each block, gives it its checksum, and numbers the regions' names. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "runfile/write/region_log.h"

void *region_log_begin(struct region_log *log, size_t max_size)
{
	struct block_header *block = output_reserve(log->output,
						    sizeof(*block) + max_size + BLOCK_ALIGNMENT);

	return block + 1;
}

void region_log_end(struct region_log *log, struct block_header header)
{
	struct block_header *block = output_reserve(log->output, 0);
	char *payload = (char *)(block + 1);

	while (header.size % BLOCK_ALIGNMENT)
		payload[header.size++] = 0;

	*block = header;
	block->magic = BLOCK_MAGIC;
	block->checksum = block_checksum(block);
	log->checksum += block->checksum;
	output_commit(log->output, payload + header.size);
	log->output->rows += header.nr_rows;
}

void region_log_write(struct region_log *log, struct block_header header, const void *payload)
{
	memcpy(region_log_begin(log, header.size), payload, header.size);
	region_log_end(log, header);
}

int region_log_id(struct region_log *log, const char *name)
{
	struct block_header header = { .type = BLOCK_NAME, .size = sizeof(struct block_name) };
	struct block_name item = { .region = map_count(&log->ids) };
	ssize_t known = map_get(&log->ids, name);

	if (known != MAP_ABSENT)
		return (int)known;
	if (item.region == BLOCK_MAX_REGIONS)
		return -ENOSPC;
	if (map_put(&log->ids, name, item.region))
		return -ENOMEM;

	snprintf(item.name, sizeof(item.name), "%s", name);
	region_log_write(log, header, &item);
	return (int)item.region;
}
