/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Version 1 of the ring protocol, which programs that were linked statically with the first release
 * keep for ever. Each thread offers a memfd of its own, which holds a struct perfvar_ring, the
 * regions with their names, and all the rows at a fixed offset. Such a thread never wakes the
 * recorder, and relies on the recorder to advance the ring's limit.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_RING_V1_H
#define PERFVAR_RECORD_SOURCES_REGIONS_RING_V1_H

#include "runtime/core/ring.h"

#define RING_V1_ROWS_OFFSET (2U << 20)
/* The default is small, since such a thread faults in its whole ring at its first call. */
#define RING_V1_DEFAULT_ROWS (1U << 18)

struct ring_v1_region {
	char name[PERFVAR_MAX_NAME_LENGTH + 1];
	struct perfvar_ring_region state;
};

static inline struct ring_v1_region *ring_v1_regions(struct perfvar_ring *ring)
{
	return (struct ring_v1_region *)(ring + 1);
}

static inline size_t ring_v1_bytes(uint64_t nr_rows)
{
	return RING_V1_ROWS_OFFSET + nr_rows * sizeof(struct perfvar_row);
}

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_RING_V1_H */
