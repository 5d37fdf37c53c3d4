// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists a run's columns, and takes a column's value from a call's details. */

#include <stdio.h>

#include "report/export/columns.h"

static void add_column(struct columns *columns, int source, size_t index, const char *name,
		       const char *suffix)
{
	struct column *column = &columns->items[columns->count++];

	snprintf(column->name, sizeof(column->name), "%.*s%s", RUN_EVENT_NAME_SIZE - 1, name,
		 suffix);
	column->source = source;
	column->index = index;
}

void columns_find(struct columns *columns, const struct summary *summary)
{
	uint32_t counted = 0, timed = 0;

	array_for_each(rank, &summary->run.ranks) {
		counted |= rank->details.noise_counted;
		timed |= rank->details.noise_timed;
	}
	columns->count = 0;
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++) {
		if (counted & 1U << kind)
			add_column(columns, COLUMN_NOISE_COUNT, kind, noise_names[kind], "_count");
		if (timed & 1U << kind)
			add_column(columns, COLUMN_NOISE_NS, kind, noise_names[kind], "_ns");
	}
	for (size_t i = 0; i < summary->run.nr_region_events; i++)
		add_column(columns, COLUMN_COUNTER, i, summary->run.region_events[i].name,
			   summary->run.region_events[i].is_time ? "_ns" : "");
	if (summary->min_energy_ns)
		add_column(columns, COLUMN_ENERGY, 0, "energy", "_uj");
}

bool column_value(const struct column *column, const struct call_details *details, uint64_t *value)
{
	struct count count;

	switch (column->source) {
	case COLUMN_NOISE_COUNT:
		*value = details->noise[column->index].count;
		return details_count_noise(details, column->index);
	case COLUMN_NOISE_NS:
		*value = details->noise[column->index].ns;
		return !(details->noise_untimed & 1U << column->index);
	case COLUMN_COUNTER:
		count = details_event_count(details, column->index);
		*value = count.value;
		return count.known;
	default:
		*value = details->energy.uj;
		return details->energy.calls;
	}
}
