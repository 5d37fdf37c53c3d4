// SPDX-License-Identifier: GPL-2.0-or-later
/* Computes the checksum of a block of regions.bin. */

#include <string.h>

#include "runfile/region_blocks.h"

/* These odd constants spread every bit of the sums into the top half of the product. */
#define SUM_MIXER 0x9e3779b97f4a7c15ULL
#define WEIGHTED_MIXER 0xc2b2ae3d27d4eb4fULL

/* These are Fletcher's two sums over 64-bit words, which are fast enough for the recorder. */
uint32_t block_checksum(const struct block_header *header)
{
	const char *word = (const char *)header + offsetof(struct block_header, type);
	const char *end = (const char *)(header + 1) + header->size;
	uint64_t sum = 0, weighted = 0, value;

	for (; word < end; word += sizeof(value)) {
		memcpy(&value, word, sizeof(value));
		sum += value;
		weighted += sum;
	}
	return (sum * SUM_MIXER + (weighted ^ weighted >> 32) * WEIGHTED_MIXER) >> 32;
}
