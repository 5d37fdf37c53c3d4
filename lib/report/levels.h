/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A reading as exports and figures show it: on the run's clock, and as a level over time. */
#ifndef PERFVAR_REPORT_LEVELS_H
#define PERFVAR_REPORT_LEVELS_H

#include "runfile/read/stream.h"

struct interval {
	int64_t begin_ns, end_ns;
};

/* Finds a reading's interval in the run. Returns false for a gap, and for impossible times. */
bool reading_interval(struct interval *interval, const struct run *run, const struct item *item);

/* How to show a reading as a level. An amount becomes a rate, so energy becomes power. */
struct level_unit {
	const char *name;
	/* An amount's level is this factor times the amount per nanosecond. */
	double per_ns;
};

struct level_unit reading_level_unit(const struct reading *reading);

struct level {
	/* The series' name, with its thread or CPU if it has one. */
	char name[256];
	const char *unit;
	struct interval interval;
	double value;
};

/* Returns false as reading_interval() does, and if a reading over an interval has an empty one. */
bool reading_level(struct level *level, const struct run *run, const struct item *item);

#endif /* PERFVAR_REPORT_LEVELS_H */
