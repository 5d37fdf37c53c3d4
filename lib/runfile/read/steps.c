// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decodes steps.csv into calls. The recorder may have tried several functions as the step, and only
 * the rows of its last choice count, with those of the first rank's. A run that was cut off has no
 * such choice, and gives them all.
 */

#include "runfile/read/file.h"
#include "runfile/stacks.h"

enum {
	BEGIN,
	END,
	PID,
	TID,
	BEGIN_CPU,
	END_CPU,
	FAULTS,
	FUNCTION,
	NR_COLUMNS
};

struct steps_file {
	struct run_file file;
	int columns[NR_COLUMNS];
	const json_t *choice;
	/* A file that is still growing is read only as far as by the first scan. */
	uint64_t nr_rows, extent;
};

static int read_header(struct run_file *file, const struct table *table, struct error *error)
{
	return run_table_require(table, STEP_COLUMNS,
				 container_of(file, struct steps_file, file)->columns, error);
}

static ssize_t find_region(struct scan *scan, const char *function)
{
	char name[sizeof(STEP_PREFIX) + sizeof(struct run_text)];
	ssize_t region;

	snprintf(name, sizeof(name), STEP_PREFIX "%s", function);
	region = map_get(&scan->run->region_indices, name);
	if (region == MAP_ABSENT)
		region = scan_add_region(scan, name, name);
	if (region >= 0)
		scan->run->regions.items[region].is_observed = true;
	return region;
}

static int emit_step(struct run_file *file, const uint64_t *values, uint32_t region)
{
	static const struct detail_layout layout = { NOISE_BIT(PAGE_FAULT),
						     .infers_migration = true };
	struct row_detail faults = { DETAIL_NOISE + PERFVAR_NOISE_PAGE_FAULT, values[FAULTS] };
	struct call call = { values[BEGIN],
			     values[END],
			     values[END] - values[BEGIN],
			     &faults,
			     region,
			     (int)values[BEGIN_CPU],
			     (int)values[END_CPU],
			     values[FAULTS] != 0,
			     values[BEGIN_CPU] != values[END_CPU] };

	run_file_saw_time(file, call.end_ns);
	return scan_emit(file->scan, &(struct item){ ITEM_CALLS, file->rank, values[PID],
						     values[TID], .calls = { &call, 1, &layout } });
}

static const json_t *choice_of(const struct run_rank *rank)
{
	return json_object_get(run_rank_end(rank), "step");
}

static bool is_choice(const json_t *choice, const char *function)
{
	return !strcmp(function, json_get_text(choice, "function", ""));
}

static int read_row(struct run_file *file, const struct table *table, struct error *error)
{
	struct steps_file *steps = container_of(file, struct steps_file, file);
	struct run_text text;
	const char *function = run_table_text(&text, table, steps->columns[FUNCTION]) ?: "?";
	uint64_t values[FUNCTION];
	ssize_t region;
	int err;

	if (steps->nr_rows >= steps->extent)
		return 0;
	steps->nr_rows++;
	err = run_table_numbers(table, steps->columns, FUNCTION, 0, values, error);
	if (err)
		return err;
	if (values[END] < values[BEGIN] || values[END] > INT64_MAX ||
	    (values[PID] | values[TID]) > INT32_MAX ||
	    (values[BEGIN_CPU] | values[END_CPU]) >= INTERRUPT_MAX_CPUS)
		return error_set(
			error, -EINVAL,
			"line %lu ends before it begins, or has an impossible time, CPU or id",
			table->line_number);
	if (steps->choice && !is_choice(steps->choice, function) &&
	    !is_choice(choice_of(file->run->ranks.items), function))
		return 0;

	region = find_region(file->scan, function);
	return region < 0 ? (int)region : emit_step(file, values, region);
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	static const struct run_table_format format = { "begin_ns", read_header, read_row };
	struct steps_file steps = { .choice = choice_of(rank) };
	int err;

	if (scan->is_backward || !run_file_is_expected(scan->run, rank, RUN_STEPS) ||
	    !run_file_open(&steps.file, scan, rank, RUN_STEPS))
		return 0;
	steps.extent = run_file_extent(&steps.file);
	err = run_file_read_table(&steps.file, steps.file.stream, &format) ?:
		      run_file_keep_extent(&steps.file, steps.nr_rows);
	run_file_close(&steps.file);
	return err;
}

const struct decoder_ops steps_decoder = { ITEM_CALLS, NULL, decode };
