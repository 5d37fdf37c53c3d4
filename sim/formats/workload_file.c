// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Tells a workload's format from the start of its file, runs that format's reader, and checks and
 * cleans the jobs.
 */

#include <stdlib.h>
#include <sys/param.h>

#include "sim/formats/workload_file.h"
#include "sim/formats/workload_readers.h"

const struct drop_reason workload_drop_reasons[NR_DROPS] = {
	[DROP_NO_SIZE] = { "no_size", "with no processors" },
	[DROP_TOO_LARGE] = { "too_large", "larger than the trace's machine" },
	[DROP_NO_RUN_TIME] = { "no_run_time", "with no run time" },
	[DROP_NO_REQUEST] = { "no_requested_time", "with no requested time" },
	[DROP_NO_SUBMIT_TIME] = { "no_submit_time", "with no submit time" },
	[DROP_UNFINISHED] = { "unfinished", "that had not ended" },
};

/* Shorter ids sort first, so that the rising numbers of a usual trace are already in order. */
static int compare_ids(const void *left, const void *right, void *workload)
{
	const char *a = workload_text(workload, *(const uint32_t *)left);
	const char *b = workload_text(workload, *(const uint32_t *)right);
	size_t a_length = strlen(a), b_length = strlen(b);

	return a_length == b_length ? strcmp(a, b) : a_length < b_length ? -1 : 1;
}

/* Fails if two jobs have the same id. Ids that are in order need no sorting. */
static int check_ids(struct workload *workload, struct input *input, struct error *error)
{
	size_t count = workload->jobs.count, i;
	struct named {
		uint32_t id, line;
	} * names;
	int err = 0;

	for (i = 1; i < count; i++)
		if (compare_ids(&workload->jobs.items[i - 1].id, &workload->jobs.items[i].id,
				workload) >= 0)
			break;
	if (i >= count)
		return 0;

	names = calloc(count, sizeof(*names));
	if (!names)
		return error_no_memory(error);
	for (i = 0; i < count; i++)
		names[i] = (struct named){ workload->jobs.items[i].id,
					   workload->jobs.items[i].line };
	qsort_r(names, count, sizeof(*names), compare_ids, workload);

	for (i = 1; !err && i < count; i++) {
		if (compare_ids(&names[i - 1], &names[i], workload))
			continue;
		input->line_number = MAX(names[i - 1].line, names[i].line);
		err = input_fail(input, error,
				 "the id %s is used twice, first in line %u; give each job its own",
				 workload_text(workload, names[i].id),
				 MIN(names[i - 1].line, names[i].line));
	}
	free(names);
	return err;
}

/* The output of sacct has "JobID" in a line that SWF would not take for a comment. */
static bool is_sacct(const char *head)
{
	for (const char *line = head, *end; *line; line = end + !!*end) {
		const char *name = strcasestr(line, "jobid");

		end = strchrnul(line, '\n');
		if (!name)
			return false;
		if (name < end && line[strspn(line, " \t\"")] != ';')
			return true;
	}
	return false;
}

static int read_any(struct workload *workload, struct input *input, enum workload_cleaning cleaning,
		    struct error *error)
{
	char first = input->head[strspn(input->head, " \t\n")];
	int err;

	if (first == '[' || first == '{')
		return workload_read_json(workload, input, error);

	if (is_sacct(input->head)) {
		err = workload_read_sacct(workload, input, error);
	} else {
		err = workload_read_swf(workload, input, error);
		if (cleaning == WORKLOAD_CLEAN)
			workload_drop_unusable(workload);
	}
	if (cleaning == WORKLOAD_CLEAN)
		return err;

	workload_start_at_zero(workload);
	for (size_t i = 0; i < workload->jobs.count; i++) {
		workload->jobs.items[i].scale = i % JOB_NR_SCALES;
		workload->jobs.items[i].color = workload_color(i);
	}
	return err;
}

int workload_read(struct workload *workload, const char *path, enum workload_cleaning cleaning,
		  struct error *error)
{
	struct input input;
	int err;

	if (workload_init(workload))
		return error_no_memory(error);
	err = input_open(&input, path, error);
	if (err)
		return err;

	workload->name = input.name;
	err = read_any(workload, &input, cleaning, error) ?: check_ids(workload, &input, error);
	if (!err && cleaning == WORKLOAD_CLEAN)
		workload_cut_to_requests(workload);
	return input_close(&input, err, error);
}
