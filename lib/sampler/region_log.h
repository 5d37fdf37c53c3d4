/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes regions.bin. */
#ifndef PERFVAR_SAMPLER_REGION_LOG_H
#define PERFVAR_SAMPLER_REGION_LOG_H

#include <jansson.h>
#include <sys/types.h>

#include "format/region_blocks.h"
#include "sampler/output.h"

struct region_log {
	struct output *output;
	/* From name to id, for all processes of the job. */
	json_t *ids;
};

/* The file's id for a name, which is written at first use. Negative past the limit. */
int region_log_id(struct region_log *log, const char *name);

/* Starts a block with room for @max_count items behind the returned header. */
struct block_header *region_log_begin(struct region_log *log, struct block_header header,
				      size_t max_count);

/* Ends it, once its count is set. Nothing else may be written in between. */
void region_log_end(struct region_log *log, struct block_header *header);

/* Writes a block of one item. */
void region_log_item(struct region_log *log, struct block_header header, const void *item);

#endif /* PERFVAR_SAMPLER_REGION_LOG_H */
