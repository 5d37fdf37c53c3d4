// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "analysis/statistics.h"
#include "base/macros.h"

#define DIGIT_BITS 11
#define NR_DIGITS (1U << DIGIT_BITS)

static size_t random_below(uint64_t *state, size_t bound)
{
	*state ^= *state << 13;
	*state ^= *state >> 7;
	*state ^= *state << 17;
	return *state % bound;
}

/* Moves the values up to @bound to the front, with no branch to mispredict. */
static size_t partition(uint64_t *values, size_t count, uint64_t bound)
{
	size_t front = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t value = values[i];

		values[i] = values[front];
		values[front] = value;
		front += value <= bound;
	}
	return front;
}

/*
 * Puts the value of @rank in its place, with none larger before it. Timings come
 * in ramps and cycles that make fixed pivots quadratic, as GSL's median of three
 * would be; hence the random one.
 */
static void select_rank(uint64_t *values, size_t count, size_t rank)
{
	uint64_t state = 0x2545f4914f6cdd1d;

	while (count > 1) {
		uint64_t pivot = values[random_below(&state, count)];
		size_t front = partition(values, count, pivot);

		if (rank >= front) {
			values += front;
			count -= front;
			rank -= front;
		} else if (front < count) {
			count = front;
		} else {
			/* The pivot is the largest, so set it and its equals apart. */
			count = pivot ? partition(values, count, pivot - 1) : 0;
			if (rank >= count)
				return;
		}
	}
}

static uint64_t smallest(const uint64_t *values, size_t count)
{
	uint64_t min = values[0];

	for (size_t i = 1; i < count; i++)
		min = MIN(min, values[i]);
	return min;
}

static void describe_quantiles(struct distribution *result, uint64_t *values, size_t count)
{
	const struct {
		double probability;
		double *value;
	} quantiles[] = {
		{ 0.25, &result->p25 }, { 0.5, &result->median }, { 0.75, &result->p75 },
		{ 0.9, &result->p90 },	{ 0.99, &result->p99 },
	};
	size_t settled = 0;

	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++) {
		double position = quantiles[i].probability * (double)(count - 1);
		size_t rank = (size_t)position;
		uint64_t step = 0;

		select_rank(values + settled, count - settled, rank - settled);
		if (position > (double)rank)
			step = smallest(values + rank + 1, count - rank - 1) - values[rank];
		*quantiles[i].value = (double)values[rank] +
				      (position - (double)rank) * (double)step;
		settled = rank;
	}
}

struct distribution statistics_describe(uint64_t *values, size_t count)
{
	struct distribution result = { .min = UINT64_MAX };
	__uint128_t sum = 0;
	double squares = 0;

	for (size_t i = 0; i < count; i++) {
		result.min = MIN(result.min, values[i]);
		result.max = MAX(result.max, values[i]);
		sum += values[i];
	}
	result.mean = (double)sum / (double)count;

	for (size_t i = 0; i < count; i++)
		squares += ((double)values[i] - result.mean) * ((double)values[i] - result.mean);
	result.deviation = sqrt(squares / (double)count);

	describe_quantiles(&result, values, count);
	return result;
}

/* Orders as the value does. Negating leaves the zeros at the end of a round number. */
static uint64_t key_of(double value)
{
	const uint64_t sign = 1ULL << 63;
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits & sign ? -bits : bits | sign;
}

static void sort_by_digit(double *to, const double *from, size_t count, int shift)
{
	size_t places[NR_DIGITS] = { 0 }, next = 0;

	for (size_t i = 0; i < count; i++)
		places[(key_of(from[i]) >> shift) % NR_DIGITS]++;
	for (size_t digit = 0; digit < NR_DIGITS; digit++) {
		next += places[digit];
		places[digit] = next - places[digit];
	}
	for (size_t i = 0; i < count; i++)
		to[places[(key_of(from[i]) >> shift) % NR_DIGITS]++] = from[i];
}

/* By radix, on the bits that differ. GSL's heapsort would take longer than all of the filter. */
int statistics_sort(double *values, size_t count)
{
	double *spare = malloc((count + 1) * sizeof(*spare)), *from = values;
	uint64_t differing = 0;

	if (!spare)
		return -ENOMEM;

	for (size_t i = 1; i < count; i++)
		differing |= key_of(values[i]) ^ key_of(values[0]);
	while (differing) {
		double *to = from == values ? spare : values;
		int shift = __builtin_ctzll(differing);

		sort_by_digit(to, from, count, shift);
		differing &= ~((NR_DIGITS - 1ULL) << shift);
		from = to;
	}
	if (from != values)
		memcpy(values, from, count * sizeof(*values));
	free(spare);
	return 0;
}

double statistics_quantile(const double *sorted, size_t count, double p)
{
	double position = p * (double)(count - 1);
	size_t rank = (size_t)position;

	if (rank + 1 >= count)
		return sorted[count - 1];
	return sorted[rank] + (position - (double)rank) * (sorted[rank + 1] - sorted[rank]);
}
