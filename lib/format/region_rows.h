/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The packed rows of a BLOCK_ROWS. Back-to-back calls make 20 million rows a
 * second, which a file system takes only if they are a few bytes each.
 *
 * A row is three or five LEB128 numbers:
 *	region * 2, plus 1 if the CPUs follow
 *	end_ns less that of the row before, modulo 2^64
 *	end_ns less begin_ns
 *	begin_cpu and end_cpu, unless both equal the end_cpu of the row before
 * Before the first row of a block stands one of zeros.
 */
#ifndef PERFVAR_FORMAT_REGION_ROWS_H
#define PERFVAR_FORMAT_REGION_ROWS_H

#include <stdbool.h>
#include <stdint.h>

#define ROW_MAX_PACKED_SIZE 32

#define LEB128_MORE 0x80
#define LEB128_BITS 7

struct region_row {
	uint64_t begin_ns;
	uint64_t end_ns;
	uint32_t region;
	uint16_t begin_cpu;
	uint16_t end_cpu;
};

struct row_packer {
	uint8_t *next;
	struct region_row last;
};

/* @row is the one last unpacked, and starts as zeros. */
struct row_unpacker {
	const uint8_t *next, *end;
	struct region_row row;
};

static inline void row_put_number(struct row_packer *packer, uint64_t number)
{
	for (; number >= LEB128_MORE; number >>= LEB128_BITS)
		*packer->next++ = number | LEB128_MORE;
	*packer->next++ = number;
}

static inline void row_pack(struct row_packer *packer, struct region_row row)
{
	bool moved = row.begin_cpu != packer->last.end_cpu || row.end_cpu != packer->last.end_cpu;

	row_put_number(packer, 2ULL * row.region + moved);
	row_put_number(packer, row.end_ns - packer->last.end_ns);
	row_put_number(packer, row.end_ns - row.begin_ns);
	if (moved) {
		row_put_number(packer, row.begin_cpu);
		row_put_number(packer, row.end_cpu);
	}
	packer->last = row;
}

static inline bool row_take_number(struct row_unpacker *unpacker, uint64_t *number)
{
	*number = 0;
	for (int shift = 0; unpacker->next < unpacker->end && shift < 64; shift += LEB128_BITS) {
		uint64_t byte = *unpacker->next++;

		*number |= (byte & ~LEB128_MORE) << shift;
		if (byte < LEB128_MORE)
			return true;
	}
	return false;
}

/* Returns false if the bytes run out first. */
static inline bool row_unpack(struct row_unpacker *unpacker)
{
	uint64_t begin_cpu = unpacker->row.end_cpu, end_cpu = begin_cpu;
	uint64_t tag, step_ns, length_ns, end_ns;

	if (!row_take_number(unpacker, &tag) || !row_take_number(unpacker, &step_ns) ||
	    !row_take_number(unpacker, &length_ns))
		return false;
	if (tag % 2 &&
	    (!row_take_number(unpacker, &begin_cpu) || !row_take_number(unpacker, &end_cpu)))
		return false;

	end_ns = unpacker->row.end_ns + step_ns;
	unpacker->row = (struct region_row){ end_ns - length_ns, end_ns, tag / 2, begin_cpu,
					     end_cpu };
	return true;
}

#endif /* PERFVAR_FORMAT_REGION_ROWS_H */
