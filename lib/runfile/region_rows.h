/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The packed rows of a BLOCK_ROWS. Back-to-back calls make 20 million rows a
 * second, which a file system takes only if they are a few bytes each.
 *
 * A row is a series of LEB128 numbers:
 *	region * 4, plus 1 if the CPUs follow, plus 2 if details do
 *	end_ns less that of the row before, modulo 2^64
 *	end_ns less begin_ns
 *	begin_cpu and end_cpu, unless both equal the end_cpu of the row before
 *	the number of details, and for each its key and two values
 * Before the first row of a block stands one of zeros.
 */
#ifndef PERFVAR_RUNFILE_REGION_ROWS_H
#define PERFVAR_RUNFILE_REGION_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A row without its details packs into at most this many bytes, and so does each detail. */
#define ROW_MAX_PACKED_SIZE 32
#define ROW_MAX_DETAILS 64

#define ROW_HAS_CPUS 1
#define ROW_HAS_DETAILS 2
#define ROW_FLAG_BITS 2

#define LEB128_MORE 0x80
#define LEB128_BITS 7

struct region_row {
	uint64_t begin_ns;
	uint64_t end_ns;
	uint32_t region;
	uint16_t begin_cpu;
	uint16_t end_cpu;
};

/* A key is one of these, plus the kind of noise or the event's place in the manifest. */
enum detail_class {
	DETAIL_NOISE = 0,
	DETAIL_COUNTER = 16,
	DETAIL_UNCOUNTED = 32,
	DETAIL_ENERGY = 48,
	DETAIL_PAUSED = 49,
	DETAIL_GAUGE = 50,
};

#define DETAIL_CLASS_SIZE 16

struct row_detail {
	uint64_t key;
	uint64_t first, second;
};

struct row_packer {
	uint8_t *next;
	struct region_row last;
};

/* @row is the row that was last unpacked, and starts as zeros. */
struct row_unpacker {
	const uint8_t *next, *end;
	struct region_row row;
	size_t nr_details;
	/* The caller gives room for ROW_MAX_DETAILS here. */
	struct row_detail *details;
};

static inline void row_put_number(struct row_packer *packer, uint64_t number)
{
	for (; number >= LEB128_MORE; number >>= LEB128_BITS)
		*packer->next++ = number | LEB128_MORE;
	*packer->next++ = number;
}

static inline void row_pack(struct row_packer *packer, struct region_row row,
			    const struct row_detail *details, size_t nr_details)
{
	bool moved = row.begin_cpu != packer->last.end_cpu || row.end_cpu != packer->last.end_cpu;

	row_put_number(packer, (uint64_t)row.region << ROW_FLAG_BITS | (moved ? ROW_HAS_CPUS : 0) |
				       (nr_details ? ROW_HAS_DETAILS : 0));
	row_put_number(packer, row.end_ns - packer->last.end_ns);
	row_put_number(packer, row.end_ns - row.begin_ns);
	if (moved) {
		row_put_number(packer, row.begin_cpu);
		row_put_number(packer, row.end_cpu);
	}
	if (nr_details)
		row_put_number(packer, nr_details);
	for (size_t i = 0; i < nr_details; i++) {
		row_put_number(packer, details[i].key);
		row_put_number(packer, details[i].first);
		row_put_number(packer, details[i].second);
	}
	packer->last = row;
}

static inline bool row_take_number(struct row_unpacker *unpacker, uint64_t *number)
{
	/* Most numbers have one or two bytes, and a run may have hundreds of millions of them. */
	if (__builtin_expect(unpacker->end - unpacker->next >= 2, 1)) {
		uint64_t first = unpacker->next[0], second = unpacker->next[1];

		if (first < LEB128_MORE) {
			*number = first;
			unpacker->next++;
			return true;
		}
		if (second < LEB128_MORE) {
			*number = first - LEB128_MORE + (second << LEB128_BITS);
			unpacker->next += 2;
			return true;
		}
	}

	*number = 0;
	for (int shift = 0; unpacker->next < unpacker->end && shift < 64; shift += LEB128_BITS) {
		uint64_t byte = *unpacker->next++;

		*number |= (byte & ~LEB128_MORE) << shift;
		if (byte < LEB128_MORE)
			return true;
	}
	return false;
}

static inline bool row_take_details(struct row_unpacker *unpacker)
{
	uint64_t count;

	if (!row_take_number(unpacker, &count) || count > ROW_MAX_DETAILS)
		return false;

	for (; unpacker->nr_details < count; unpacker->nr_details++) {
		struct row_detail *detail = &unpacker->details[unpacker->nr_details];

		if (!row_take_number(unpacker, &detail->key) ||
		    !row_take_number(unpacker, &detail->first) ||
		    !row_take_number(unpacker, &detail->second))
			return false;
	}
	return true;
}

/* Returns false if the bytes run out first. */
static inline bool row_unpack(struct row_unpacker *unpacker)
{
	uint64_t begin_cpu = unpacker->row.end_cpu, end_cpu = begin_cpu;
	uint64_t tag, step_ns, length_ns, end_ns;

	if (!row_take_number(unpacker, &tag) || !row_take_number(unpacker, &step_ns) ||
	    !row_take_number(unpacker, &length_ns))
		return false;
	if (tag & ROW_HAS_CPUS &&
	    (!row_take_number(unpacker, &begin_cpu) || !row_take_number(unpacker, &end_cpu)))
		return false;

	unpacker->nr_details = 0;
	if (tag & ROW_HAS_DETAILS && !row_take_details(unpacker))
		return false;

	end_ns = unpacker->row.end_ns + step_ns;
	unpacker->row = (struct region_row){ end_ns - length_ns, end_ns, tag >> ROW_FLAG_BITS,
					     begin_cpu, end_cpu };
	return true;
}

#endif /* PERFVAR_RUNFILE_REGION_ROWS_H */
