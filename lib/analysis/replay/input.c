// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/replay/input.h"
#include "base/input.h"
#include "base/json.h"
#include "governors/decision.h"
#include "runfile/policy.h"
#include "runfile/read/file.h"

struct trace_reader {
	struct trace *trace;
	bool for_budget;
	/* The groups before this one are other ranks'. */
	size_t first_group;
	int rank;
	struct interval_columns columns;
	/* Of counters.csv, which has running totals. */
	int scope;
	struct perfvar_decision last;
};

static struct trace_group *group_of(struct trace_reader *reader, int cpu)
{
	struct trace *trace = reader->trace;
	struct trace_group *group;

	for (size_t i = reader->first_group; i < trace->groups.count; i++)
		if (trace->groups.items[i].cpu == cpu)
			return &trace->groups.items[i];

	group = trace->groups.count < TRACE_MAX_GROUPS ? array_push(&trace->groups) : NULL;
	if (group) {
		group->rank = reader->rank;
		group->cpu = cpu;
	}
	return group;
}

static int add_interval(struct trace_reader *reader, struct perfvar_decision interval)
{
	struct trace_group *group = group_of(reader, reader->columns.cpu < 0 ? RUN_UNKNOWN :
									       (int)interval.cpu);
	struct perfvar_decision *slot = NULL;

	if (group && reader->trace->nr_intervals++ < TRACE_MAX_INTERVALS)
		slot = array_push(&group->intervals);
	if (!slot)
		return -ENOMEM;

	*slot = interval;
	if (reader->columns.serial < 0)
		slot->serial = group->intervals.count;
	return 0;
}

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct trace_reader *reader = data;

	return interval_find_columns(&reader->columns, table, reader->for_budget, error);
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct trace_reader *reader = data;
	struct perfvar_decision interval;

	return interval_read(&reader->columns, table, &interval, error) ?:
		       add_interval(reader, interval);
}

/* The frequencies that were in force are all that a file tells of the CPU. */
static void offer_frequencies_seen(struct trace_group *group)
{
	array_for_each(interval, &group->intervals)
		if (interval->khz)
			governor_states_add(&group->offered, interval->khz);
	if (group->offered.count < 2)
		group->offered.count = 0;
	group->is_guess = true;
}

static int read_table(struct trace_reader *reader, FILE *file, struct error *error)
{
	struct table *table = malloc(sizeof(*table));
	int err = table ? table_open(table, file, "instructions", error) : -ENOMEM;

	if (!err) {
		table->is_users = true;
		err = read_header(reader, table, error);
		while (!err && (err = table_next(table, error)) > 0)
			err = read_row(reader, table, error);
		table_close(table);
	}
	free(table);
	return err;
}

static int load_file(struct trace_reader *reader, const char *path, struct error *error)
{
	struct input input;
	struct error why;
	int err = input_open(&input, path, error);

	if (err)
		return err;
	err = read_table(reader, input.file, &why);
	if (err && err != -ENOMEM)
		error_set(error, err, "%s: %s", input.name, why.text);
	err = input_close(&input, err, error);
	if (err)
		return err;

	array_for_each(group, &reader->trace->groups)
		offer_frequencies_seen(group);
	return 0;
}

static int read_totals_header(void *data, const struct table *table, struct error *error)
{
	struct trace_reader *reader = data;
	struct interval_columns *columns = &reader->columns;

	if (interval_find_columns(columns, table, false, error) || columns->instructions < 0)
		return error_set(
			error, -EINVAL,
			"it has no counts of instructions and llc-misses; record the run where they can be counted");

	reader->scope = table_column(table, "scope");
	columns->duration = table_column(table, "time_ns");
	columns->ns_per_unit = 1;
	if (!reader->for_budget)
		return 0;
	return table_require(table, "cycles", &columns->cycles, error) ?:
		       table_require(table, "task-clock_ns", &columns->awake, error);
}

/* Scaled totals can fall a little. */
static uint64_t growth(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

static int read_totals(void *data, const struct table *table, struct error *error)
{
	struct trace_reader *reader = data;
	struct perfvar_decision now, *last = &reader->last, interval;

	if (strcasecmp(table_text(table, reader->scope), RUN_SCOPE_JOB) != 0 ||
	    !*table_text(table, reader->columns.instructions) ||
	    !*table_text(table, reader->columns.misses))
		return 0;
	if (interval_read(&reader->columns, table, &now, error))
		return -EINVAL;

	interval = (struct perfvar_decision){
		.instructions = growth(now.instructions, last->instructions),
		.misses = growth(now.misses, last->misses),
		.cycles = growth(now.cycles, last->cycles),
		.duration_ns = growth(now.duration_ns, last->duration_ns),
	};
	if (now.awake_ns > last->awake_ns)
		interval.khz = governor_scale(interval.cycles, NS_PER_MS,
					      now.awake_ns - last->awake_ns);
	*last = now;
	return add_interval(reader, interval);
}

static void offer_recorded_states(struct trace_group *group, const json_t *manifest)
{
	const json_t *states = json_object_get(json_object_get(manifest, "cpu"), "states_khz");
	const json_t *groups = json_object_get(json_object_get(manifest, "governor"), "groups");
	const json_t *recorded;
	size_t i;

	json_array_foreach(groups, i, recorded)
		if (json_integer_value(json_object_get(recorded, "cpu")) == group->cpu)
			states = json_object_get(recorded, "states_khz");
	policy_states_from_json(&group->offered, states);
}

static int load_writer(struct trace_reader *reader, struct run *run, struct run_writer *writer)
{
	static const struct run_table_reader decisions = { "next_khz", read_header, read_row };
	static const struct run_table_reader totals = { "time_ns", read_totals_header,
							read_totals };
	bool has_decisions = json_is_object(json_object_get(writer->manifest, "governor"));
	struct trace *trace = reader->trace;
	struct run_file file;
	int err;

	reader->rank = writer->rank;
	reader->first_group = trace->groups.count;
	reader->last = (struct perfvar_decision){ .duration_ns = writer->start_ns };
	if (!run_file_open(&file, run, writer, has_decisions ? RUN_DECISIONS : RUN_COUNTERS))
		return 0;

	err = run_file_read_table(&file, has_decisions ? &decisions : &totals, reader);
	if (!file.rows && *file.problem.text) {
		run_note_damage(run, file.name, file.problem.text);
		fclose(file.stream);
	} else {
		run_file_close(&file);
	}
	for (size_t i = reader->first_group; i < trace->groups.count; i++)
		offer_recorded_states(&trace->groups.items[i], writer->manifest);
	return err;
}

static int load_folder(struct trace_reader *reader, const char *path, struct error *error)
{
	struct trace *trace = reader->trace;
	struct run run;
	int err = run_open(&run, path, error);

	array_for_each(writer, &run.writers)
		err = err ?: load_writer(reader, &run, writer);
	trace->recorded = json_incref(json_object_get(run.manifest, "governor"));
	trace->damage = run.damage;
	run.damage = NULL;
	run_free(&run);

	if (!err && !trace->nr_intervals && notes_count(trace->damage))
		return error_set(error, -ENODATA, "%s: %s", path, notes_get(trace->damage, 0)->why);
	return err;
}

int trace_load(struct trace *trace, const char *path, const struct governor_policy *policy,
	       struct error *error)
{
	struct trace_reader reader = { .trace = trace,
				       .for_budget = policy == &governor_budget,
				       .rank = RUN_UNKNOWN };
	struct stat status;
	int err;

	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		err = load_folder(&reader, path, error);
	else
		err = load_file(&reader, path, error);

	if (err == -ENOMEM)
		return error_set(
			error, err,
			"%s is too large: the limits are %d intervals, %d CPUs and this machine's memory",
			path, TRACE_MAX_INTERVALS, TRACE_MAX_GROUPS);
	if (!err && !trace->nr_intervals)
		return error_set(error, -ENODATA, "%s has no intervals", path);
	return err;
}

void trace_free(struct trace *trace)
{
	array_for_each(group, &trace->groups)
		free(group->intervals.items);
	free(trace->groups.items);
	json_decref(trace->recorded);
	notes_free(trace->damage);
}

static int resolve(struct governor_config *config, const struct trace_group *group,
		   struct error *error)
{
	struct governor_config given = *config;

	/* What the user gives beats a guess. */
	if (group->is_guess && !policy_resolve(&given, &(struct governor_states){ 0 }, error)) {
		*config = given;
		return 0;
	}
	return policy_resolve(config, &group->offered, error);
}

int trace_replay(struct trace *trace, const struct governor_config *config, struct error *error)
{
	struct governor governor;

	array_for_each(group, &trace->groups) {
		struct governor_config resolved = *config;

		if (resolve(&resolved, group, error))
			return -EINVAL;

		governor_start(&governor, resolved.policy, &resolved.settings);
		array_for_each(interval, &group->intervals)
			governor_decide(&governor, interval);
	}
	return 0;
}
