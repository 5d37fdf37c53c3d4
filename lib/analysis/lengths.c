// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds the bins of struct lengths, splits them in later passes, and answers queries from them. */

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/lengths.h"
#include "analysis/statistics.h"
#include "base/macros.h"

/* The parts into which a later pass divides one bin. */
struct length_split {
	struct length_tally whole;
	uint64_t count;
	/* A bin with few values keeps them singly. Otherwise each part is 2^shift wide. */
	bool is_single;
	unsigned int shift;
	struct length_tally *parts;
	size_t nr_parts;
};

static struct length_tally *octave_of(struct lengths *lengths, size_t octave)
{
	if (!lengths->octaves[octave])
		lengths->octaves[octave] = calloc(1UL << lengths->precision,
						  sizeof(struct length_tally));
	return lengths->octaves[octave];
}

struct length_tally *lengths_make_tally(struct lengths *lengths, size_t octave, size_t index)
{
	/* A run may have thousands of regions with a few calls each, which need no octaves. */
	if (lengths->count < 1UL << lengths->precision)
		return array_push(&lengths->singles);
	return octave_of(lengths, octave) ? &lengths->octaves[octave][index] : NULL;
}

static int by_min(const void *left, const void *right)
{
	const struct length_tally *a = left, *b = right;

	return (a->min > b->min) - (a->min < b->min);
}

static int add_bin(struct lengths *lengths, struct length_bin bin)
{
	struct length_bin *added = array_push(&lengths->bins);

	if (!added)
		return -ENOMEM;
	*added = bin;
	added->below = lengths->bins.count > 1 ? added[-1].below + added[-1].tally.count : 0;
	return 0;
}

static int add_bins(struct lengths *lengths, const struct length_tally *tallies, size_t count)
{
	int err = 0;

	for (size_t i = 0; !err && i < count; i++)
		if (tallies[i].count)
			err = add_bin(lengths, (struct length_bin){ tallies[i] });
	return err;
}

static int add_singles(struct lengths *lengths, struct length_tally *singles, size_t count)
{
	if (count)
		qsort(singles, count, sizeof(*singles), by_min);
	return add_bins(lengths, singles, count);
}

static void free_first_pass(struct lengths *lengths)
{
	for (size_t i = 0; i < ARRAY_SIZE(lengths->octaves); i++) {
		free(lengths->octaves[i]);
		lengths->octaves[i] = NULL;
	}
	free(lengths->singles.items);
	memset(&lengths->singles, 0, sizeof(lengths->singles));
}

/* Moves the values that were kept singly into the octaves, and makes bins of those. */
static int add_octaves(struct lengths *lengths)
{
	struct lengths counted = *lengths;
	int err = 0;

	array_for_each(single, &counted.singles)
		err = err ?: lengths_add(lengths, single->min);
	lengths->count = counted.count;
	lengths->sum = counted.sum;
	lengths->squares = counted.squares;

	for (size_t i = 0; !err && i < ARRAY_SIZE(lengths->octaves); i++)
		if (lengths->octaves[i])
			err = add_bins(lengths, lengths->octaves[i], 1UL << lengths->precision);
	return err;
}

int lengths_finish(struct lengths *lengths)
{
	int err = lengths->count > lengths->singles.count ?
			  add_octaves(lengths) :
			  add_singles(lengths, lengths->singles.items, lengths->singles.count);

	free_first_pass(lengths);
	return err;
}

void lengths_compact(struct lengths *lengths)
{
	struct length_bin *last = lengths->bins.items;

	if (!last)
		return;
	for (size_t i = 1; i < lengths->bins.count; i++) {
		const struct length_bin *bin = &lengths->bins.items[i];

		if (bin->is_used || last->is_used) {
			*++last = *bin;
			continue;
		}
		last->tally.max = bin->tally.max;
		last->tally.count += bin->tally.count;
		last->tally.sum += bin->tally.sum;
	}
	lengths->bins.count = last - lengths->bins.items + 1;
	lengths->bins.capacity = lengths->bins.count;
	lengths->bins.items =
		reallocarray(lengths->bins.items, lengths->bins.count, sizeof(*last)) ?:
			lengths->bins.items;
}

static int add_split(struct lengths *lengths, struct length_tally whole, size_t nr_parts)
{
	struct length_split *split = array_push(&lengths->splits);

	if (!split)
		return -ENOMEM;
	split->whole = whole;
	split->is_single = whole.count <= nr_parts;
	while ((whole.max - whole.min) >> split->shift >= nr_parts)
		split->shift++;
	split->nr_parts = split->is_single ? whole.count :
					     ((whole.max - whole.min) >> split->shift) + 1;
	split->parts = calloc(split->nr_parts, sizeof(*split->parts));
	return split->parts ? 0 : -ENOMEM;
}

int lengths_begin_pass(struct lengths *lengths, size_t nr_parts)
{
	int err = 0;

	array_for_each(bin, &lengths->bins)
		if (!err && bin->is_marked)
			err = add_split(lengths, bin->tally, nr_parts);
	return err;
}

void lengths_add_again(struct lengths *lengths, uint64_t value)
{
	struct length_split *split = lengths->splits.items;
	size_t part;

	/* This search has no branch on the value, which the processor could not predict. */
	for (size_t count = lengths->splits.count; count > 1; count -= count / 2)
		split += split[count / 2].whole.min <= value ? count / 2 : 0;
	if (!split || value - split->whole.min > split->whole.max - split->whole.min)
		return;

	part = split->is_single ? split->count : (value - split->whole.min) >> split->shift;
	if (part < split->nr_parts)
		length_tally_add(&split->parts[part], value);
	split->count++;
}

static void free_splits(struct lengths *lengths)
{
	array_for_each(split, &lengths->splits)
		free(split->parts);
	free(lengths->splits.items);
	memset(&lengths->splits, 0, sizeof(lengths->splits));
}

int lengths_end_pass(struct lengths *lengths)
{
	struct length_split *split = lengths->splits.items;
	typeof(lengths->bins) earlier = lengths->bins;
	int err = 0;

	if (!split)
		return 0;
	memset(&lengths->bins, 0, sizeof(lengths->bins));
	for (const struct length_bin *bin = earlier.items;
	     !err && bin < earlier.items + earlier.count; bin++) {
		if (!bin->is_marked) {
			err = add_bin(lengths, *bin);
			continue;
		}
		if (split->count != split->whole.count)
			err = -ESTALE;
		else if (split->is_single)
			err = add_singles(lengths, split->parts, split->nr_parts);
		else
			err = add_bins(lengths, split->parts, split->nr_parts);
		split++;
	}
	lengths->nr_marked = 0;
	free(earlier.items);
	free_splits(lengths);
	return err;
}

void lengths_free(struct lengths *lengths)
{
	free_first_pass(lengths);
	free_splits(lengths);
	free(lengths->bins.items);
}

double lengths_mean(const struct lengths *lengths)
{
	return (double)lengths->sum / (double)lengths->count;
}

double lengths_deviation(const struct lengths *lengths)
{
	/* Squares about a whole number near the mean are exact, even if the terms wrap around. */
	__uint128_t centre = lengths->sum / lengths->count;
	__uint128_t squares = lengths->squares -
			      centre * (2 * lengths->sum - centre * lengths->count);
	double offset = (double)(lengths->sum % lengths->count) / (double)lengths->count;

	return sqrt(fmax((double)squares / (double)lengths->count - offset * offset, 0));
}

static void use(struct lengths *lengths, struct length_bin *bin, bool is_exact)
{
	bin->is_used = true;
	if (is_exact || bin->is_marked)
		return;
	bin->is_marked = true;
	lengths->nr_marked++;
}

static struct length_bin *find_rank(const struct lengths *lengths, uint64_t rank)
{
	struct length_bin *bin = lengths->bins.items;

	for (size_t count = lengths->bins.count; count > 1; count -= count / 2)
		bin += bin[count / 2].below <= rank ? count / 2 : 0;
	return bin;
}

uint64_t lengths_bound_top(const struct lengths *lengths, uint64_t count)
{
	return find_rank(lengths, lengths->count - 1 - MIN(count, lengths->count - 1))->tally.max;
}

uint64_t lengths_at(struct lengths *lengths, uint64_t rank)
{
	struct length_bin *bin = find_rank(lengths, rank);
	bool is_last = rank + 1 >= bin->below + bin->tally.count;

	use(lengths, bin, is_last || rank == bin->below || bin->tally.min == bin->tally.max);
	return is_last ? bin->tally.max : bin->tally.min;
}

double lengths_quantile(struct lengths *lengths, double p)
{
	struct quantile_place place = statistics_quantile_place(lengths->count, p);
	uint64_t value = lengths_at(lengths, place.rank);

	if (!place.fraction)
		return (double)value;
	return (double)value +
	       place.fraction * (double)(lengths_at(lengths, place.rank + 1) - value);
}

/* Returns the first bin with a value of at least @bound, or the end of the bins. */
static struct length_bin *find_reaching(const struct lengths *lengths, uint64_t bound)
{
	size_t low = 0, high = lengths->bins.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (lengths->bins.items[middle].tally.max < bound)
			low = middle + 1;
		else
			high = middle;
	}
	return lengths->bins.items + low;
}

uint64_t lengths_below(struct lengths *lengths, double bound)
{
	uint64_t whole_bound = (uint64_t)fmin(fmax(ceil(bound), 0), 0x1p63);
	struct length_bin *bin = find_reaching(lengths, whole_bound);

	if (bin == lengths->bins.items + lengths->bins.count)
		return lengths->count;
	use(lengths, bin, bin->tally.min >= whole_bound);
	return bin->below;
}

uint64_t lengths_excess(struct lengths *lengths, uint64_t bound)
{
	struct length_bin *bin = find_reaching(lengths, bound + 1);
	const struct length_bin *end = lengths->bins.items + lengths->bins.count;
	uint64_t excess = 0;

	if (bin < end)
		use(lengths, bin, bin->tally.min >= bound);
	for (; bin < end; bin++)
		excess += bin->tally.sum - bin->tally.count * bound;
	return excess;
}
