// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts readings to levels, by their form and their unit. */

#include <math.h>
#include <stdio.h>

#include "report/levels.h"

bool reading_interval(struct interval *interval, const struct run *run, const struct item *item)
{
	interval->begin_ns = run_time_ns(run, item->rank, item->reading.begin_ns);
	interval->end_ns = run_time_ns(run, item->rank, item->reading.end_ns);
	return !isnan(item->reading.value) && interval->begin_ns >= -INT64_MAX / 2 &&
	       interval->end_ns <= INT64_MAX / 2 && interval->end_ns >= interval->begin_ns;
}

struct level_unit reading_level_unit(const struct reading *reading)
{
	if (reading->form != READING_AMOUNT)
		return (struct level_unit){ reading->unit, 1 };
	if (!strcmp(reading->unit, "uJ"))
		return (struct level_unit){ "W", NS_PER_US };
	if (!strcmp(reading->unit, "ns"))
		return (struct level_unit){ "CPUs", 1 };
	return (struct level_unit){ "1/s", NS_PER_S };
}

bool reading_level(struct level *level, const struct run *run, const struct item *item)
{
	const struct reading *reading = &item->reading;
	struct level_unit unit = reading_level_unit(reading);
	int length = snprintf(level->name, sizeof(level->name), "%.200s", reading->name);
	double ns;

	if (!reading_interval(&level->interval, run, item))
		return false;
	if (item->tid)
		sprintf(level->name + length, " of thread %u", item->tid);
	else if (reading->cpu != RUN_UNKNOWN)
		sprintf(level->name + length, " of CPU %d", reading->cpu);

	ns = (double)(level->interval.end_ns - level->interval.begin_ns);
	level->unit = unit.name;
	level->value = reading->value * (reading->form == READING_AMOUNT ? unit.per_ns / ns : 1);
	return reading->form == READING_POINT || ns > 0;
}
