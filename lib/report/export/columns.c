// SPDX-License-Identifier: GPL-2.0-or-later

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

void columns_find(struct columns *columns, const struct run *run)
{
	uint32_t counted = 0, timed = 0;

	array_for_each(writer, &run->writers) {
		const json_t *rows = json_object_get(writer->manifest, "rows");

		counted |= noise_mask_from_json(json_object_get(rows, "noise_counted"));
		timed |= noise_mask_from_json(json_object_get(rows, "noise_timed"));
	}
	columns->count = 0;
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++) {
		if (counted & 1U << kind)
			add_column(columns, COLUMN_NOISE_COUNT, kind, noise_names[kind], "_count");
		if (timed & 1U << kind)
			add_column(columns, COLUMN_NOISE_NS, kind, noise_names[kind], "_ns");
	}
	for (size_t i = 0; i < run->nr_region_events; i++)
		add_column(columns, COLUMN_COUNTER, i, run->region_events[i].name,
			   run->region_events[i].is_time ? "_ns" : "");
	if (run->min_energy_ns)
		add_column(columns, COLUMN_ENERGY, 0, "energy", "_uj");
}

bool column_value(const struct column *column, const struct call *call, uint64_t *value)
{
	const struct run_region *details = call->details;
	struct count count;

	switch (column->source) {
	case COLUMN_NOISE_COUNT:
		*value = details->noise[column->index].count;
		return run_region_knows(details, column->index);
	case COLUMN_NOISE_NS:
		*value = details->noise[column->index].ns;
		return !(details->noise_untimed & 1U << column->index);
	case COLUMN_COUNTER:
		count = run_region_count(details, column->index);
		*value = count.value;
		return count.known;
	default:
		*value = details->energy.uj;
		return details->energy.calls;
	}
}

bool reading_is_time(const struct run *run, const struct reading *reading)
{
	for (size_t i = 0; reading->kind == READING_COUNTER && i < run->nr_events; i++)
		if (!strcmp(run->events[i].name, reading->name))
			return run->events[i].is_time;
	return false;
}

bool level_of(struct level *level, const struct run *run, const struct reading *reading)
{
	double ns = (double)(reading->end_ns - reading->begin_ns);
	int length = snprintf(level->name, sizeof(level->name), "%.200s", reading->name);

	if (reading->tid)
		sprintf(level->name + length, " of thread %u", reading->tid);
	else if (reading->kind == READING_FREQUENCY_KHZ)
		sprintf(level->name + length, " of CPU %d", reading->cpu);

	level->value = reading->value;
	if (reading->kind == READING_METRIC) {
		level->unit = reading->unit;
		return true;
	}
	if (reading->kind == READING_FREQUENCY_KHZ) {
		level->unit = "kHz";
	} else if (reading->kind == READING_ENERGY_UJ) {
		level->unit = "W";
		level->value *= NS_PER_US / ns;
	} else {
		level->unit = reading_is_time(run, reading) ? "CPUs" : "1/s";
		level->value *= (reading_is_time(run, reading) ? 1 : NS_PER_S) / ns;
	}
	return ns > 0;
}
