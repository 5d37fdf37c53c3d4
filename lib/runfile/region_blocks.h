/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * regions.bin: a series of blocks, each a header and a payload. Readers skip
 * unknown types, and the unknown end of a payload that has grown.
 */
#ifndef PERFVAR_RUNFILE_REGION_BLOCKS_H
#define PERFVAR_RUNFILE_REGION_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "regions.bin is little-endian"
#endif

#define BLOCK_MAGIC 0x4b425650 /* "PVBK" */
#define BLOCK_MAX_PAYLOAD (96U << 10)
#define BLOCK_ALIGNMENT 8
#define BLOCK_MAX_REGIONS 65536

/* Rows are packed as in region_rows.h. Other payloads are one structure each. */
enum block_type {
	BLOCK_NAME = 1,
	BLOCK_ROWS = 2,
	BLOCK_GAP = 3,
	BLOCK_TALLY = 4,
};

struct block_header {
	uint32_t magic;
	uint32_t checksum;
	uint16_t type;
	uint16_t nr_rows;
	/* The size of the payload, which is padded with zeros to BLOCK_ALIGNMENT. */
	uint32_t size;
	uint32_t pid;
	/* This is zero for names and tallies. */
	uint32_t tid;
};

/* A name comes before the first use of its @region, which counts from 0 in each file. */
struct block_name {
	uint32_t region;
	uint32_t reserved;
	char name[256];
};

/* The thread's rows are missing from the call that began at @begin_ns until its next row. */
struct block_gap {
	uint64_t begin_ns;
};

/* Counts calls that left no row. The tallies of a region add up, except for the maximum. */
struct block_tally {
	uint32_t region;
	uint32_t reserved;
	uint64_t dropped;
	uint64_t dropped_sum_ns;
	uint64_t dropped_max_ns;
	uint64_t skipped;
	uint64_t unmatched;
};

/* Returns the checksum of all that follows the checksum field, to the end of the payload. */
uint32_t block_checksum(const struct block_header *header);

#endif /* PERFVAR_RUNFILE_REGION_BLOCKS_H */
