/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sets of small numbers, with one bit for each number. */
#ifndef PERFVAR_SIM_MODEL_BITMAP_H
#define PERFVAR_SIM_MODEL_BITMAP_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Returns an empty set for the numbers up to @size, to be freed with free(), or null. */
static inline uint64_t *bitmap_new(size_t size)
{
	return calloc(size / 64 + 1, sizeof(uint64_t));
}

static inline void bitmap_put(uint64_t *bitmap, uint32_t at, bool value)
{
	bitmap[at / 64] = (bitmap[at / 64] & ~(1ULL << at % 64)) | (uint64_t)value << at % 64;
}

static inline bool bitmap_has(const uint64_t *bitmap, uint32_t at)
{
	return bitmap[at / 64] >> at % 64 & 1;
}

/* Returns the first number from @from and below @end whose bit is @value, or else @end. */
static inline uint32_t bitmap_find(const uint64_t *bitmap, uint32_t from, uint32_t end, bool value)
{
	for (; from < end; from = (from | 63) + 1) {
		uint64_t rest = (value ? bitmap[from / 64] : ~bitmap[from / 64]) >> from % 64;

		if (rest) {
			from += __builtin_ctzll(rest);
			break;
		}
	}
	return from < end ? from : end;
}

#endif /* PERFVAR_SIM_MODEL_BITMAP_H */
