/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Exact quantiles of any number of lengths, in bounded memory.
 *
 * A first pass over the lengths counts them into bins. A query whose answer lies inside a bin of
 * several values gives an approximation, and marks that bin. A further pass splits the marked
 * bins. The caller repeats its queries after each pass, and all are exact once none marks a bin.
 */
#ifndef PERFVAR_ANALYSIS_LENGTHS_H
#define PERFVAR_ANALYSIS_LENGTHS_H

#include <errno.h>
#include <stdint.h>

#include "base/array.h"

/* The first pass has 2^precision bins for each power of two. */
#define LENGTHS_MIN_PRECISION 3
#define LENGTHS_MAX_PRECISION 9

/* The values in a range. A zeroed tally has none. */
struct length_tally {
	uint64_t min, max, count, sum;
};

struct length_bin {
	struct length_tally tally;
	/* How many values the bins before this one have. */
	uint64_t below;
	/* Some query has ended in this bin; and one has found it too coarse since the last pass. */
	bool is_used, is_marked;
};

/* Zero it and set @precision to start. */
struct lengths {
	unsigned int precision;
	uint64_t count;
	__uint128_t sum, squares;

	/* During the first pass, the first few values are kept singly, and the rest by size. */
	DECLARE_ARRAY(struct length_tally, singles);
	struct length_tally *octaves[64 - LENGTHS_MIN_PRECISION + 1];

	/* After a pass, these are in order of value, and none is empty. */
	DECLARE_ARRAY(struct length_bin, bins);
	size_t nr_marked;
	/* During a later pass, each marked bin has one of these, in the same order. */
	DECLARE_ARRAY(struct length_split, splits);
};

static inline void length_tally_add(struct length_tally *tally, uint64_t value)
{
	if (value < tally->min || !tally->count)
		tally->min = value;
	if (value > tally->max)
		tally->max = value;
	tally->count++;
	tally->sum += value;
}

/* Only lengths_add() calls this, for a value whose bin does not exist yet. */
struct length_tally *lengths_make_tally(struct lengths *lengths, size_t octave, size_t index);

/* Adds a value in the first pass. Fails with -ENOMEM. */
static inline int lengths_add(struct lengths *lengths, uint64_t value)
{
	uint64_t size = 1ULL << lengths->precision;
	/* Octave 0 has the values below @size, and each later octave ends at twice its start. */
	unsigned int shift = 63 - __builtin_clzll(value | size) - lengths->precision;
	size_t octave = shift + (value >= size), index = (value >> shift) & (size - 1);
	struct length_tally *tally = lengths->octaves[octave] ?
					     &lengths->octaves[octave][index] :
					     lengths_make_tally(lengths, octave, index);

	if (!tally)
		return -ENOMEM;
	length_tally_add(tally, value);
	lengths->count++;
	lengths->sum += value;
	lengths->squares += (__uint128_t)value * value;
	return 0;
}

/* Ends the first pass. Fails with -ENOMEM. */
int lengths_finish(struct lengths *lengths);

/* Saves memory by merging the bins that no query has used. New queries may need more passes. */
void lengths_compact(struct lengths *lengths);

/* Starts a later pass, which splits each marked bin into at most @nr_parts. Fails with -ENOMEM. */
int lengths_begin_pass(struct lengths *lengths, size_t nr_parts);
void lengths_add_again(struct lengths *lengths, uint64_t value);

/* Fails with -ESTALE if the pass had other values than the first one, or with -ENOMEM. */
int lengths_end_pass(struct lengths *lengths);

void lengths_free(struct lengths *lengths);

/* The functions from here on need at least one value. These two are always exact. */
double lengths_mean(const struct lengths *lengths);
/* This is the deviation of the values themselves, not an estimate for a population. */
double lengths_deviation(const struct lengths *lengths);

/* Returns the value that @rank values come before. */
uint64_t lengths_at(struct lengths *lengths, uint64_t rank);

/* Returns the same as statistics_quantile() would. */
double lengths_quantile(struct lengths *lengths, double p);

/* Returns how many values are less than @bound. */
uint64_t lengths_below(struct lengths *lengths, double bound);

/* Returns a bound that at most @count values exceed. This marks no bin, so it may be a high one. */
uint64_t lengths_bound_top(const struct lengths *lengths, uint64_t count);

/* Returns the sum of what each value has above @bound. */
uint64_t lengths_excess(struct lengths *lengths, uint64_t bound);

#endif /* PERFVAR_ANALYSIS_LENGTHS_H */
