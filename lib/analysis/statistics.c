// SPDX-License-Identifier: GPL-2.0-or-later
/* A radix sort for doubles, and the definition of a quantile. */

#include <errno.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/statistics.h"

#define DIGIT_BITS 11
#define NR_DIGITS (1U << DIGIT_BITS)

/*
 * Returns a whole number that has the same order as the value. Negating the bits of a negative
 * value, in place of inverting them, keeps the zeros at the end of a round number.
 */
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

/* Only the bits that differ are sorted on. GSL's heapsort would take longer than the filter. */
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

struct quantile_place statistics_quantile_place(uint64_t count, double p)
{
	double position = p * (double)(count - 1);
	uint64_t rank = (uint64_t)position;

	if (rank + 1 >= count)
		return (struct quantile_place){ count - 1, 0 };
	return (struct quantile_place){ rank, position - (double)rank };
}

double statistics_quantile(const double *sorted, size_t count, double p)
{
	struct quantile_place place = statistics_quantile_place(count, p);
	const double *value = sorted + place.rank;

	return place.fraction ? *value + place.fraction * (value[1] - *value) : *value;
}

double statistics_nearest(double *values, size_t count, double p)
{
	struct quantile_place place = statistics_quantile_place(count, p);

	/* Halfway between two values, this takes the lower one. */
	return gsl_stats_select(values, 1, count, place.rank + (place.fraction >= 0.501));
}
