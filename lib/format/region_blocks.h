/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * regions.bin: a series of blocks, each a header and an array of items. Readers
 * skip unknown types, and the unknown end of an item that has grown.
 */
#ifndef PERFVAR_FORMAT_REGION_BLOCKS_H
#define PERFVAR_FORMAT_REGION_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "regions.bin is little-endian"
#endif

#define BLOCK_MAGIC 0x4b425650 /* "PVBK" */
#define BLOCK_MAX_PAYLOAD (96U << 10)
#define BLOCK_MAX_REGIONS 65536

enum block_type {
	BLOCK_NAMES = 1,
	BLOCK_ROWS = 2,
	BLOCK_GAPS = 3,
	BLOCK_TALLIES = 4,
};

struct block_header {
	uint32_t magic;
	uint32_t checksum;
	uint16_t type;
	/* A multiple of 8. */
	uint16_t item_size;
	uint32_t count;
	uint32_t pid;
	/* Zero for names and tallies. */
	uint32_t tid;
};

/* Comes before the first use of @region, which counts from 0 in each file. */
struct block_name {
	uint32_t region;
	uint32_t reserved;
	char name[256];
};

struct block_row {
	uint64_t begin_ns;
	uint64_t end_ns;
	uint32_t region;
	uint16_t begin_cpu;
	uint16_t end_cpu;
};

/* The thread's rows are missing from the call that began then to its next row. */
struct block_gap {
	uint64_t begin_ns;
};

/* Calls that left no row. Tallies of one region add up, but for the maximum. */
struct block_tally {
	uint32_t region;
	uint32_t reserved;
	uint64_t dropped;
	uint64_t dropped_sum_ns;
	uint64_t dropped_max_ns;
	uint64_t skipped;
	uint64_t unmatched;
};

static inline size_t block_payload_size(const struct block_header *header)
{
	return (size_t)header->item_size * header->count;
}

/* Over what follows the checksum field, in the header and the payload behind it. */
uint32_t block_checksum(const struct block_header *header);

#endif /* PERFVAR_FORMAT_REGION_BLOCKS_H */
