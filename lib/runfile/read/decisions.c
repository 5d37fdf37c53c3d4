// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads decisions.csv. */

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/replay/input.h"
#include "runfile/read/file.h"

#define MAX_FREQUENCIES 4096

struct decisions_reader {
	struct run_file file;
	struct interval_columns columns;
	/* From "HOST CPU" to the latest estimate of the slowdown there. */
	json_t *groups;
};

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct decisions_reader *reader = data;

	return interval_find_columns(&reader->columns, table, true, error);
}

static struct run_frequency *find_frequency(struct run_dvfs *dvfs, uint32_t khz)
{
	struct run_frequency *added;

	array_for_each(frequency, &dvfs->frequencies)
		if (frequency->khz == khz)
			return frequency;

	added = dvfs->frequencies.count < MAX_FREQUENCIES ? array_push(&dvfs->frequencies) : NULL;
	if (added)
		added->khz = khz;
	return added;
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct decisions_reader *reader = data;
	struct run_dvfs *dvfs = &reader->file.run->dvfs;
	struct perfvar_decision interval;
	struct run_frequency *frequency;
	char key[128];

	if (interval_read(&reader->columns, table, &interval, error))
		return -EINVAL;
	frequency = interval.khz ? find_frequency(dvfs, interval.khz) : NULL;
	if (!frequency)
		return error_set(error, -EINVAL, "line %lu has no frequency, or one more than %d",
				 table->line_number, MAX_FREQUENCIES);

	frequency->ns += (double)interval.duration_ns;
	frequency->busy_ns += (double)interval.cycles * NS_PER_MS / interval.khz;
	if (interval.awake_ns) {
		dvfs->cycles += (double)interval.cycles;
		dvfs->awake_ns += (double)interval.awake_ns;
	}

	snprintf(key, sizeof(key), "%u %s", interval.cpu, reader->file.writer->host);
	if (json_object_set_new_nocheck(reader->groups, key, json_integer(interval.slowdown_ppm)))
		return error_no_memory(error);
	return 0;
}

static int fastest_first(const void *left, const void *right)
{
	const struct run_frequency *a = left, *b = right;

	return a->khz > b->khz ? -1 : a->khz < b->khz;
}

static const struct count *total_of(const struct run *run, const char *name)
{
	for (size_t i = 0; i < run->nr_events; i++)
		if (!strcmp(run->events[i].name, name) && run->events[i].total.value)
			return &run->events[i].total;
	return NULL;
}

static void sum_up(struct run *run, json_t *groups)
{
	const struct count *cycles = total_of(run, "cycles"), *time = total_of(run, "task-clock");
	struct run_dvfs *dvfs = &run->dvfs;
	const json_t *slowdown;
	const char *key;

	json_object_foreach(groups, key, slowdown)
		dvfs->slowdown_ppm = MAX(dvfs->slowdown_ppm, json_integer_value(slowdown));
	array_for_each(frequency, &dvfs->frequencies) {
		frequency->ns /= (double)json_object_size(groups);
		dvfs->busy_ns += frequency->busy_ns;
	}
	if (dvfs->frequencies.count)
		qsort(dvfs->frequencies.items, dvfs->frequencies.count,
		      sizeof(*dvfs->frequencies.items), fastest_first);

	/* The job's own counts leave out whatever else ran on its CPUs. */
	if (cycles && time) {
		dvfs->cycles = (double)cycles->value;
		dvfs->awake_ns = (double)time->value;
	}
}

int run_read_decisions(struct run *run)
{
	static const struct run_table_reader format = { "next_khz", read_header, read_row };
	struct decisions_reader reader = { .groups = json_object() };
	int err = 0;

	array_for_each(writer, &run->writers) {
		const json_t *description = json_object_get(writer->manifest, "governor");

		if (err || !json_is_object(description))
			continue;
		run->dvfs.description = run->dvfs.description ?: description;
		if (!run_file_open(&reader.file, run, writer, RUN_DECISIONS))
			continue;
		err = run_file_read_table(&reader.file, &format, &reader);
		run_file_close(&reader.file);
	}
	sum_up(run, reader.groups);
	json_decref(reader.groups);
	return err;
}
