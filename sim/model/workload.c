// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/notes.h"
#include "sim/formats/workload_readers.h"
#include "sim/model/ticks.h"

#define MAX_MEMORY_MIB 1e15
#define GOLDEN_RATIO 0.618033988749895

const struct drop_reason workload_drop_reasons[NR_DROPS] = {
	[DROP_NO_SIZE] = { "no_size", "with no processors" },
	[DROP_TOO_LARGE] = { "too_large", "larger than the trace's machine" },
	[DROP_NO_RUN_TIME] = { "no_run_time", "with no run time" },
	[DROP_NO_REQUEST] = { "no_requested_time", "with no requested time" },
	[DROP_NO_SUBMIT_TIME] = { "no_submit_time", "with no submit time" },
	[DROP_UNFINISHED] = { "unfinished", "that had not ended" },
};

const char *const job_scale_names[JOB_NR_SCALES] = { "no", "both", "out", "up" };

uint32_t workload_color(size_t index)
{
	const double saturation = 0.5, value = 0.95;
	double hue = 6 * fmod(GOLDEN_RATIO * (double)(index + 1), 1);
	uint32_t color = 0;

	/* Red, green and blue are the same curve, a third of a turn apart. */
	for (int shift = 5; shift > 0; shift -= 2) {
		double at = fmod(hue + shift, 6), fall = fmax(0, fmin(1, fmin(at, 4 - at)));

		color = color << 8 | (uint32_t)(255 * value * (1 - saturation * fall));
	}
	return color;
}

static bool add_text(struct workload *workload, const char *text, uint32_t *offset)
{
	size_t size = text && *text ? strlen(text) + 1 : 0;
	char *copy = size ? array_extend(&workload->text, size) : NULL;

	*offset = copy ? (char *)memcpy(copy, text, size) - workload->text.items : 0;
	return copy || !size;
}

static const char *check_record(const struct job_record *record, struct job *job)
{
	if (!ticks_from_seconds(record->submit_s, &job->arrival_us) ||
	    !ticks_from_seconds(record->run_s, &job->run_us) ||
	    !ticks_from_seconds(fmax(record->requested_s, 0), &job->requested_us))
		return "a time is past the limit of 9e9 seconds; are they in another unit?";
	if (record->tasks != floor(record->tasks) || record->tasks > WORKLOAD_MAX_TASKS)
		return "the number of tasks must be whole, and at most a billion";
	if (record->memory_mib > MAX_MEMORY_MIB)
		return "its memory is past the limit of 1e15 MiB";
	if (!*record->id || strlen(record->id) > WORKLOAD_MAX_NAME ||
	    (record->profile && strlen(record->profile) > WORKLOAD_MAX_NAME))
		return "an id or a profile's name takes 1 to 200 bytes";

	job->tasks = (uint32_t)record->tasks;
	job->memory_mib = (uint64_t)ceil(fmax(record->memory_mib, 0));
	return NULL;
}

struct job *workload_add(struct workload *workload, const struct input *input,
			 const struct job_record *record, int *err, struct error *error)
{
	struct job checked = { .line = input->line_number }, *job;
	const char *problem = check_record(record, &checked);

	if (problem || workload->jobs.count == WORKLOAD_MAX_JOBS) {
		*err = problem ?
			       input_fail(input, error, "job %.40s: %s", record->id, problem) :
			       input_fail(input, error, "the limit is %d jobs; split the workload",
					  WORKLOAD_MAX_JOBS);
		return NULL;
	}
	job = add_text(workload, record->id, &checked.id) &&
			      add_text(workload, record->profile, &checked.profile) ?
		      array_push(&workload->jobs) :
		      NULL;
	*err = job ? 0 : error_no_memory(error);
	if (job)
		*job = checked;
	return job;
}

int workload_add_if_ran(struct workload *workload, const struct input *input,
			const struct job_record *record, struct error *error)
{
	int err = 0;

	if (record->tasks <= 0)
		workload->dropped[DROP_NO_SIZE]++;
	else if (record->run_s <= 0)
		workload->dropped[DROP_NO_RUN_TIME]++;
	else if (record->submit_s < 0)
		workload->dropped[DROP_NO_SUBMIT_TIME]++;
	else if (workload_add(workload, input, record, &err, error))
		return 1;
	return err;
}

void workload_start_at_zero(struct workload *workload)
{
	int64_t first_us = INT64_MAX;

	array_for_each(job, &workload->jobs)
		first_us = MIN(first_us, job->arrival_us);
	array_for_each(job, &workload->jobs)
		job->arrival_us -= first_us;
}

static size_t count_requests(const struct workload *workload)
{
	size_t count = 0;

	array_for_each(job, &workload->jobs)
		count += job->requested_us > 0;
	return count;
}

static void clean_swf(struct workload *workload)
{
	bool has_requests = count_requests(workload);
	size_t kept = 0;

	array_for_each(job, &workload->jobs) {
		if (workload->nr_processors && job->tasks > workload->nr_processors)
			workload->dropped[DROP_TOO_LARGE]++;
		else if (has_requests && !job->requested_us)
			workload->dropped[DROP_NO_REQUEST]++;
		else
			workload->jobs.items[kept++] = *job;
	}
	workload->jobs.count = kept;
}

static void apply_requests(struct workload *workload)
{
	size_t without = workload->jobs.count - count_requests(workload);

	array_for_each(job, &workload->jobs) {
		if (job->requested_us && job->run_us > job->requested_us) {
			job->run_us = job->requested_us;
			workload->nr_cut++;
		}
	}
	if (without && without == workload->jobs.count)
		notes_add(workload->notes, NOTE_INPUT, "requested times",
			  "%s has no requested times, so its run times stand in for them",
			  workload->name);
	else if (without)
		notes_add(workload->notes, NOTE_INPUT, "requested times",
			  "%zu jobs have no requested time, so their run times stand in", without);
}

/* Numbers come in order this way, as a trace usually has them. */
static int compare_ids(const void *left, const void *right, void *workload)
{
	const char *a = workload_text(workload, *(const uint32_t *)left);
	const char *b = workload_text(workload, *(const uint32_t *)right);
	size_t a_length = strlen(a), b_length = strlen(b);

	return a_length == b_length ? strcmp(a, b) : a_length < b_length ? -1 : 1;
}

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

/* Its header has the column, in a line that SWF would not take for a comment. */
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
			clean_swf(workload);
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

	*workload = (struct workload){ .notes = notes_new() };
	/* The empty text, at offset zero. */
	if (!array_push(&workload->text))
		return error_no_memory(error);
	err = input_open(&input, path, error);
	if (err)
		return err;

	workload->name = input.name;
	err = read_any(workload, &input, cleaning, error) ?: check_ids(workload, &input, error);
	if (!err && cleaning == WORKLOAD_CLEAN)
		apply_requests(workload);
	return input_close(&input, err, error);
}

void workload_free(struct workload *workload)
{
	free(workload->jobs.items);
	free(workload->text.items);
	notes_free(workload->notes);
}
