/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values that a call carries, under the names that every format gives them. */
#ifndef PERFVAR_REPORT_EXPORT_COLUMNS_H
#define PERFVAR_REPORT_EXPORT_COLUMNS_H

#include "analysis/summary/summary.h"

#define MAX_COLUMNS (2 * PERFVAR_NR_NOISE_KINDS + RUN_MAX_REGION_EVENTS + 1)

struct column {
	char name[RUN_EVENT_NAME_SIZE + sizeof("_count")];
	enum {
		COLUMN_NOISE_COUNT,
		COLUMN_NOISE_NS,
		COLUMN_COUNTER,
		COLUMN_ENERGY
	} source;
	/* The kind of noise, or the index in run.region_events. */
	size_t index;
};

struct columns {
	struct column items[MAX_COLUMNS];
	size_t count;
};

/* Finds the columns for which any call of the run may have a value. */
void columns_find(struct columns *columns, const struct summary *summary);

/* Returns false if the call with these @details has no value in the column. */
bool column_value(const struct column *column, const struct call_details *details, uint64_t *value);

#endif /* PERFVAR_REPORT_EXPORT_COLUMNS_H */
