// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>
#include <sys/param.h>

#include "analysis/statistics.h"
#include "util/macros.h"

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
