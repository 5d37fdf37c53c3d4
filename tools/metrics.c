// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar metrics */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <perfvar.h>

#include "base/json.h"
#include "base/notes.h"
#include "cli.h"
#include "metrics.h"
#include "platform/machine.h"
#include "record/sources/metric_log.h"
#include "runtime/metrics/presets.h"

#define DEFAULT_INTERVAL_MS 1000

static const char help[] =
	"usage: perfvar metrics [--once | -i MS [-n COUNT]] [--json] SPEC...\n\n"
	"Reads numbers from files, and prints them as CSV.\n\n"
	"      --once         one row, with no time\n"
	"  -i, --interval MS  time between rows (default: 1000)\n"
	"  -n, --count COUNT  stop after that many rows\n"
	"      --json         an object for each row, on a line of its own\n\n"
	"SPEC is [NAME:][TYPE@]PATH+[PARAMETER;...], or one of the presets\n" METRIC_PRESET_NAMES
	". PATH may have wildcards.\n\n"
	"  TYPE         int (default), uint, int_hex, uint_hex, float, double; or binary:\n"
	"               int8_bin to int64_bin, uint8_bin to uint64_bin, float_bin, double_bin\n"
	"  r=N, c=N     the row and the column, from 0\n"
	"  s=CHARACTER  between columns (default: a space)\n"
	"  b=N          the offset of a binary value\n"
	"  d            subtract the first value\n"
	"  p, a         draw it as points, or as a line (default)\n"
	"  key=TEXT     count only the rows that start so; without c=, take what follows\n"
	"  factor=X     multiply by that\n"
	"  unit=TEXT    of the result\n\n"
	"Example: perfvar metrics --once 'free:/proc/meminfo+key=MemFree:;unit=kB' \\\n"
	"             'load:double@/proc/loadavg+c=0'\n";

struct request {
	struct metric_set set;
	uint64_t interval_ns, count;
	bool is_once, as_json;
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

static void parse_options(int argc, char **argv, struct request *request)
{
	static const struct option options[] = {
		{ "once", no_argument, NULL, '1' },
		{ "interval", required_argument, NULL, 'i' },
		{ "count", required_argument, NULL, 'n' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int option;

	while ((option = cli_next_option_old(argc, argv, ":i:n:h", options)) != -1) {
		if (option == 'h')
			cli_help_old(help);
		if (option == 'i')
			request->interval_ns = cli_number("-i", 1, CLI_MAX_INTERVAL_MS) * NS_PER_MS;
		if (option == 'n')
			request->count = cli_number("-n", 1, INT64_MAX);
		request->is_once |= option == '1';
		request->as_json |= option == 'j';
	}

	if (request->is_once && (request->interval_ns || request->count))
		cli_wrong_usage("--once takes neither -i nor -n");
	if (optind == argc)
		cli_wrong_usage("no metric; give one such as 'load:double@/proc/loadavg+c=0'");
	request->interval_ns = request->interval_ns ?: DEFAULT_INTERVAL_MS * NS_PER_MS;
	request->count = request->is_once ? 1 : request->count ?: UINT64_MAX;
	while (optind < argc)
		metrics_add(&request->set, argv[optind++], NULL);
}

/* By hand, since Jansson has no unsigned numbers. */
static void print_json(struct metric_log *log, uint64_t now_ns)
{
	output_text(log->output, "{\"time_ns\":");
	output_number(log->output, now_ns);

	for (size_t i = 0; i < log->set->metrics.count; i++) {
		const struct metric *metric = log->set->metrics.items[i];
		const json_t *heading = json_object_get(json_array_get(log->description, i),
							"column");
		char *key = cli_need(json_dumps(heading, JSON_ENCODE_ANY));
		char text[METRIC_TEXT_SIZE];

		output_text(log->output, ",");
		output_text(log->output, key);
		output_text(log->output, ":");
		output_text(log->output, metric->state == METRIC_KNOWN ?
						 metric_to_text(text, &metric->value) :
						 "null");
		free(key);
	}
	output_text(log->output, "}\n");
}

/* Returns whether there were any. */
static bool tell_new_gaps(const struct notes *notes, size_t *told, const char *prefix)
{
	size_t before = *told;

	for (; *told < notes_count(notes); ++*told)
		cli_message("%s%s", prefix, notes_get(notes, *told)->why);
	return *told > before;
}

/* Rows keep to their grid, and those that were overslept are not made up. */
static void sleep_until_next(uint64_t start_ns, uint64_t interval_ns)
{
	uint64_t now_ns = perfvar_now_ns();
	uint64_t next_ns = now_ns + interval_ns - (now_ns - start_ns) % interval_ns;

	/* A sleep goes by another clock, which may be a little faster. */
	for (; now_ns < next_ns; now_ns = perfvar_now_ns())
		nanosleep(&(struct timespec){ (time_t)((next_ns - now_ns) / NS_PER_S),
					      (long)((next_ns - now_ns) % NS_PER_S) },
			  NULL);
}

static int print_rows(const struct request *request, struct metric_log *log)
{
	uint64_t start_ns = perfvar_now_ns();
	size_t told = 0;

	for (uint64_t row = 0; row < request->count && !log->output->error; row++) {
		uint64_t now_ns;

		if (row)
			sleep_until_next(start_ns, request->interval_ns);
		now_ns = perfvar_now_ns();
		metric_log_read(log);
		if (tell_new_gaps(log->missing, &told, row ? "a value is missing: " : "") && !row)
			return EXIT_FAILURE;

		if (!row && !request->as_json)
			metric_log_header(log);
		if (request->as_json)
			print_json(log, now_ns);
		else
			metric_log_row(log, now_ns);
		output_flush(log->output);
	}
	if (!log->output->error)
		return EXIT_SUCCESS;
	cli_message("cannot write to standard output: %s", strerror(log->output->error));
	return EXIT_FAILURE;
}

int metrics_main(int argc, char **argv)
{
	struct notes *missing = cli_need(notes_new());
	struct request request = { 0 };
	struct metric_log log;
	struct output output;
	struct error error;
	int status;

	machine_raise_descriptor_limit();
	parse_options(argc, argv, &request);
	if (metric_log_open(&log, &request.set, missing, &error))
		cli_wrong_usage("%s", error.text);
	if (output_open(&output, STDOUT_FILENO))
		cli_need(NULL);

	log.output = &output;
	log.is_timeless = request.is_once;
	status = print_rows(&request, &log);

	free(output.buffer);
	metric_log_close(&log);
	metric_set_free(&request.set);
	notes_free(missing);
	return status;
}
