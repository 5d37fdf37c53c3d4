// SPDX-License-Identifier: MIT
/* Appends samples in order of time up to a limit, and thins them out. */

#include <sys/param.h>

#include "compat/scorep/series.h"

#define FIRST_CAPACITY 64

bool series_add(struct series *series, struct scorep_sample sample, size_t limit)
{
	size_t count = series->samples.count;

	if (count >= limit)
		return false;
	if (count == series->samples.capacity &&
	    !array_reserve(&series->samples.items, &series->samples.capacity,
			   MIN(2 * count + FIRST_CAPACITY, limit), sizeof(sample)))
		return false;

	if (count)
		sample.time = MAX(sample.time, series->samples.items[count - 1].time);
	series->samples.items[series->samples.count++] = sample;
	return true;
}

void series_thin(struct series *series)
{
	series->samples.count = (series->samples.count + 1) / 2;
	for (size_t i = 1; i < series->samples.count; i++)
		series->samples.items[i] = series->samples.items[2 * i];
}
