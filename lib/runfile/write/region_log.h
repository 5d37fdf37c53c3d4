/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes regions.bin. */
#ifndef PERFVAR_RUNFILE_WRITE_REGION_LOG_H
#define PERFVAR_RUNFILE_WRITE_REGION_LOG_H

#include <sys/types.h>

#include "base/map.h"
#include "runfile/region_blocks.h"
#include "runfile/write/output.h"

struct region_log {
	struct output *output;
	/* From name to id, for all processes of the job. */
	struct map ids;
	/* The sum of the blocks' checksums, which ties the file to its manifest. */
	uint32_t checksum;
};

/* The file's id for a name, which is written at first use. Negative past the limit. */
int region_log_id(struct region_log *log, const char *name);

/* Returns room for a payload of @max_size bytes. */
void *region_log_begin(struct region_log *log, size_t max_size);

/* Writes that payload as a block. Nothing else may be written in between. */
void region_log_end(struct region_log *log, struct block_header header);

/* Both of the above, for a payload that is ready. */
void region_log_write(struct region_log *log, struct block_header header, const void *payload);

#endif /* PERFVAR_RUNFILE_WRITE_REGION_LOG_H */
