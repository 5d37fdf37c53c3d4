// SPDX-License-Identifier: GPL-2.0-or-later
/* The command "perfvar metrics", and the parsing of metrics that "perfvar run" shares with it. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "metrics.h"
#include "platform/machine.h"
#include "record/metric_stream.h"
#include "record/sources/metric_log.h"
#include "runtime/metrics/presets.h"

#define DEFAULT_INTERVAL_MS 1000

enum {
	OPTION_ONCE = OPTION_WITHOUT_LETTER,
	OPTION_JSON,
};

static const struct cli_option options[] = {
	{ OPTION_ONCE, "once", NULL, "print a single row, with no time column" },
	{ 'i', "interval", "MS",
	  "the time between rows (default: " OPTION_TEXT(DEFAULT_INTERVAL_MS) ")" },
	{ 'n', "count", "COUNT", "stop after this many rows" },
	{ OPTION_JSON, "json", NULL, "print each row as a JSON object on a line of its own" },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar metrics [--once | -i MS [-n COUNT]] [--json] SPEC...",
	.description = "Reads numbers from files, and prints them as CSV.",
	.options = options,
	.remarks =
		"SPEC is [NAME:][TYPE@]PATH+[PARAMETER;...], or one of the presets\n" METRIC_PRESET_NAMES
		". PATH may have wildcards.\n\n"
		"  TYPE         int (default), uint, int_hex, uint_hex, float, double; or binary:\n"
		"               int8_bin to int64_bin, uint8_bin to uint64_bin, float_bin,\n"
		"               double_bin\n"
		"  r=N, c=N     the row and the column of the value, counted from 0\n"
		"  s=CHARACTER  the separator of the columns (default: a space)\n"
		"  b=N          the offset of a binary value, in bytes\n"
		"  d            subtract the first value from all values\n"
		"  p, a         draw the metric as points (p), or as a line (a, the default)\n"
		"  key=TEXT     count only the rows that start with TEXT; without c=, take the\n"
		"               number that follows TEXT\n"
		"  factor=X     multiply the value by X\n"
		"  unit=TEXT    the unit of the result",
	.example = "perfvar metrics --once 'free:/proc/meminfo+key=MemFree:;unit=kB' \\\n"
		   "             'load:double@/proc/loadavg+c=0'",
};

static void show_fault(const struct metric_fault *fault, const char *text, const char *prefix)
{
	char *shown = cli_need(metric_fault_show(fault, text));
	char *marked = strchrnul(shown, '\n');

	cli_message("%s%.*s", prefix, (int)(marked - shown), shown);
	if (*marked)
		fprintf(stderr, "%s\n", marked + 1);
	free(shown);
}

static void add_one(struct metric_set *set, const char *text, struct notes *absent)
{
	struct metric_fault fault;
	int err = metric_set_add(set, text, &fault);

	if (err == -ENOENT && absent) {
		metric_note_absent(absent, text, fault.why.text);
		return;
	}
	if (err || fault.length)
		show_fault(&fault, text, err ? "" : "warning: ");
	if (err)
		exit(err == -EINVAL || err == -E2BIG ? EXIT_USAGE : EXIT_FAILURE);
}

void metrics_add(struct metric_set *set, const char *list, struct notes *absent)
{
	if (!list[strspn(list, ",")])
		cli_wrong_usage("a metric's specification is empty");

	while (*(list += strspn(list, ","))) {
		size_t length = metric_spec_length(list);
		char *text = cli_need(strndup(list, length));

		add_one(set, text, absent);
		free(text);
		list += length;
	}
}

static void parse_options(int argc, char **argv, struct metric_stream *stream)
{
	int key;

	while ((key = cli_next_option(argc, argv, &usage)) != -1) {
		if (key == 'i')
			stream->interval_ns = cli_number("-i", 1, CLI_MAX_INTERVAL_MS) * NS_PER_MS;
		if (key == 'n')
			stream->nr_rows = cli_number("-n", 1, INT64_MAX);
		stream->is_timeless |= key == OPTION_ONCE;
		stream->as_json |= key == OPTION_JSON;
	}

	if (stream->is_timeless && (stream->interval_ns || stream->nr_rows))
		cli_wrong_usage("--once takes neither -i nor -n");
	if (optind == argc)
		cli_wrong_usage("no metric; give one such as 'load:double@/proc/loadavg+c=0'");
	stream->interval_ns = stream->interval_ns ?: DEFAULT_INTERVAL_MS * NS_PER_MS;
	stream->nr_rows = stream->is_timeless ? 1 : stream->nr_rows ?: UINT64_MAX;
	while (optind < argc)
		metrics_add(&stream->set, argv[optind++], NULL);
}

int metrics_main(int argc, char **argv)
{
	struct metric_stream stream = { .warn = cli_warn };
	struct error error;
	int err;

	machine_raise_descriptor_limit();
	parse_options(argc, argv, &stream);
	err = metric_stream_print(&stream, STDOUT_FILENO, &error);
	metric_set_free(&stream.set);

	if (err == -E2BIG)
		cli_wrong_usage("%s", error.text);
	/* After -ENODATA, the warnings have said what is wrong. */
	if (err && err != -ENODATA)
		cli_message("%s%s", err == -EIO ? "cannot write to standard output: " : "",
			    error.text);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
