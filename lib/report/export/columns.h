/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a call and a reading carry, under the names that every format gives them. */
#ifndef PERFVAR_REPORT_EXPORT_COLUMNS_H
#define PERFVAR_REPORT_EXPORT_COLUMNS_H

#include "analysis/visit.h"

#define MAX_COLUMNS (2 * PERFVAR_NR_NOISE_KINDS + RUN_MAX_REGION_EVENTS + 1)

struct column {
	char name[RUN_EVENT_NAME_SIZE + sizeof("_count")];
	enum {
		COLUMN_NOISE_COUNT,
		COLUMN_NOISE_NS,
		COLUMN_COUNTER,
		COLUMN_ENERGY
	} source;
	size_t index;
};

/* Those that any call of the run has. */
struct columns {
	struct column items[MAX_COLUMNS];
	size_t count;
};

void columns_find(struct columns *columns, const struct run *run);

/* False if the call has none. */
bool column_value(const struct column *column, const struct call *call, uint64_t *value);

/* A reading as a level that holds through its interval: counts and energy become rates. */
struct level {
	char name[256];
	const char *unit;
	double value;
};

/* False if its interval is empty. */
bool level_of(struct level *level, const struct run *run, const struct reading *reading);

bool reading_is_time(const struct run *run, const struct reading *reading);

#endif /* PERFVAR_REPORT_EXPORT_COLUMNS_H */
