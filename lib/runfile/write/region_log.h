/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the blocks of regions.bin. */
#ifndef PERFVAR_RUNFILE_WRITE_REGION_LOG_H
#define PERFVAR_RUNFILE_WRITE_REGION_LOG_H

#include <sys/types.h>

#include "base/map.h"
#include "runfile/region_blocks.h"
#include "runfile/write/output.h"

struct region_log {
	struct output *output;
	/* Maps each region's name to its id, for all processes of the job. */
	struct map ids;
	/* The sum of the blocks' checksums, which ties the file to its manifest. */
	uint32_t checksum;
};

/*
 * Returns the id of a region's name, and writes the name at its first use. Fails with -ENOSPC if
 * the file already has BLOCK_MAX_REGIONS names.
 */
int region_log_id(struct region_log *log, const char *name);

/* Returns room for a payload of @max_size bytes. */
void *region_log_begin(struct region_log *log, size_t max_size);

/* Writes that payload as a block. Nothing else may be written between the two calls. */
void region_log_end(struct region_log *log, struct block_header header);

/* Does both of the above, for a payload that is ready. */
void region_log_write(struct region_log *log, struct block_header header, const void *payload);

#endif /* PERFVAR_RUNFILE_WRITE_REGION_LOG_H */
