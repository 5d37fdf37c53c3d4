// SPDX-License-Identifier: GPL-2.0-or-later
/* A chart from the folder of perfvar sim run. */

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/input.h"
#include "base/json.h"
#include "base/text.h"
#include "sim/formats/chart.h"
#include "sim/formats/results.h"

#define MAX_COLUMNS 64

/* One of our own files. A job's sockets can make a line too long for analysis/table.h. */
struct sheet {
	struct input input;
	char path[PATH_MAX];
	/* Of the columns that are wanted; -1 until the header has been read. */
	int columns[CHART_NR_SERIES + 1];
	const char *cells[CHART_NR_SERIES + 1];
	const char *const *names;
	size_t count;
};

/* Returns 1 for a row, and 0 at the end. */
static int next_row(struct sheet *sheet, struct error *error)
{
	char *line, *cells[MAX_COLUMNS];
	int got, count = 0;

	do
		got = input_line(&sheet->input, &line, error);
	while (got > 0 && !*line);
	if (got <= 0)
		return got;
	while (count < MAX_COLUMNS && (cells[count] = input_cell(&line, ',')))
		count++;

	for (size_t i = 0; i < sheet->count; i++) {
		for (int column = 0; sheet->columns[i] < 0 && column < count; column++)
			if (!strcasecmp(cells[column], sheet->names[i]))
				sheet->columns[i] = column;
		if (sheet->columns[i] < 0 || sheet->columns[i] >= count)
			return input_fail(&sheet->input, error,
					  "it has no %s; use the file as perfvar sim run wrote it",
					  sheet->names[i]);
		sheet->cells[i] = cells[sheet->columns[i]];
	}
	return 1;
}

/* An empty cell is NAN. */
static int read_numbers(const struct sheet *sheet, double *values, size_t count,
			struct error *error)
{
	for (size_t i = 0; i < count; i++) {
		values[i] = NAN;
		if (*sheet->cells[i] && text_to_real(sheet->cells[i], &values[i]))
			return input_fail(&sheet->input, error, "%s is '%.40s', and not a number",
					  sheet->names[i], sheet->cells[i]);
	}
	return 0;
}

typedef int rows_reader(struct chart *chart, struct sheet *sheet, struct error *error);

static int read_sheet(struct chart *chart, struct sheet *sheet, rows_reader *read_rows,
		      struct error *error)
{
	int err = input_open(&sheet->input, sheet->path, error);

	if (err)
		return err;
	memset(sheet->columns, -1, sizeof(sheet->columns));
	err = next_row(sheet, error);
	if (!err)
		err = input_fail(&sheet->input, error, "it is empty");
	return input_close(&sheet->input, err < 0 ? err : read_rows(chart, sheet, error), error);
}

static bool paint_ranges(struct chart *chart, const char *ranges, double from_s, double until_s)
{
	uint32_t color = workload_color(chart->nr_jobs++);
	uint64_t first, last;

	for (; *ranges; ranges += *ranges == ' ') {
		if (text_take_u64(&ranges, &first))
			return false;
		last = first;
		if (*ranges == '-' && (ranges++, text_take_u64(&ranges, &last)))
			return false;
		if (last < first || last > LAYOUT_MAX_NUMBER)
			return false;
		chart_paint(chart, from_s, until_s, first, last - first + 1, color);
	}
	return true;
}

static int read_jobs(struct chart *chart, struct sheet *sheet, struct error *error)
{
	double times[2];
	int err;

	while ((err = next_row(sheet, error)) > 0) {
		if (read_numbers(sheet, times, ARRAY_SIZE(times), error))
			return -EINVAL;
		if (!isnan(times[0] + times[1]) &&
		    !paint_ranges(chart, sheet->cells[2], times[0], times[1]))
			return input_fail(&sheet->input, error,
					  "allocated_resources should be written as in 0-3 7");
	}
	return err;
}

/* A row's time follows its series, and its values hold until the next. */
static int read_timeline(struct chart *chart, struct sheet *sheet, struct error *error)
{
	double last[CHART_NR_SERIES], now[CHART_NR_SERIES];
	size_t time = sheet->count - 1;
	int got = 1;

	for (last[time] = NAN; got; memcpy(last, now, sizeof(last))) {
		got = next_row(sheet, error);
		if (got < 0 || (got && read_numbers(sheet, now, sheet->count, error)))
			return got < 0 ? got : -EINVAL;
		if (!got)
			now[time] = chart->until_s;
		for (size_t i = 0; !isnan(last[time] + now[time]) && i < time; i++)
			if (!isnan(last[i]))
				chart_add(chart, i, last[time], now[time], last[i]);
	}
	return 0;
}

static int take_summary(struct chart *chart, json_t *summary, const char *folder,
			struct error *error)
{
	const json_t *several = json_object_get(summary, "policies");
	json_int_t first, last, count;
	double from_s, until_s;

	if (several)
		return error_set(error, -EINVAL,
				 "%s holds several policies; name the folder of one, such as %s/%s",
				 folder, folder,
				 json_get_text(json_array_get(several, 0), "policy", ""));
	if (json_unpack(summary, "{s:I, s:[II], s:[FF]}", "sockets", &count, "socket_range", &first,
			&last, "time_range_s", &from_s, &until_s) ||
	    count < 1 || count > LAYOUT_MAX_SOCKETS || first < 0 || last <= first ||
	    last - 1 > LAYOUT_MAX_NUMBER)
		return error_set(error, -EINVAL,
				 "%s/" RESULTS_SUMMARY " is not as perfvar sim run wrote it",
				 folder);

	chart->nr_sockets = count;
	chart->first_socket = first;
	chart->end_socket = last;
	chart->cap_w = json_number_value(json_object_get(summary, "power_cap_w"));
	snprintf(chart->policy, sizeof(chart->policy), "%s", json_get_text(summary, "policy", ""));
	chart->from_s = isnan(chart->from_s) ? from_s : chart->from_s;
	chart->until_s = isnan(chart->until_s) ? until_s : chart->until_s;
	if (chart->until_s > chart->from_s)
		return 0;
	return error_set(error, -EINVAL, "%s: nothing ran between %g s and %g s", folder,
			 chart->from_s, chart->until_s);
}

int chart_read_results(struct chart *chart, const char *folder, struct error *error)
{
	static const char *const job_names[] = { "starting_time", "finish_time",
						 "allocated_resources" };
	const char *names[CHART_POWER + 2] = { [CHART_BUSY] = "busy_sockets",
					       [CHART_QUEUED] = "queued_jobs",
					       [CHART_POWER] = "power_w",
					       "time_s" };
	struct sheet sheet = { .names = job_names, .count = ARRAY_SIZE(job_names) };
	json_error_t why;
	json_t *summary;
	int err;

	snprintf(sheet.path, sizeof(sheet.path), "%s/" RESULTS_SUMMARY, folder);
	summary = json_load_file(sheet.path, 0, &why);
	if (!summary)
		return error_set(error, -EINVAL, "%s is not a folder of perfvar sim run -o: %s%s",
				 folder, why.line > 0 ? RESULTS_SUMMARY ": " : "", why.text);
	err = take_summary(chart, summary, folder, error);
	json_decref(summary);

	snprintf(sheet.path, sizeof(sheet.path), "%s/" RESULTS_JOBS, folder);
	err = err ?: read_sheet(chart, &sheet, read_jobs, error);

	memcpy(names, measure_names, sizeof(measure_names));
	sheet.names = names;
	sheet.count = ARRAY_SIZE(names);
	snprintf(sheet.path, sizeof(sheet.path), "%s/" RESULTS_TIMELINE, folder);
	return err ?: read_sheet(chart, &sheet, read_timeline, error);
}
