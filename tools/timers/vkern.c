// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar vkern */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "experiment.h"
#include "report/render/text_table.h"
#include "report/sections/filter_output.h"
#include "runtime/core/clock.h"
#include "runtime/core/ring_client.h"
#include "timers/lengths.h"
#include "timers/vkern.h"

#define DEFAULT_SAMPLES 10000
#define FEWEST_DEFAULT_SAMPLES 1000
/* For one timer's measurements, unless the user says how many. */
#define DEFAULT_TIME_NS 2e8
#define DEFAULT_KERNEL_KIB 1024
#define REGION_NAME "vkern"

enum {
	OPTION_DISTRIBUTION = 256,
	OPTION_LENGTH,
	OPTION_SPREAD,
	OPTION_SHAPE,
	OPTION_LEVELS,
	OPTION_MIN,
	OPTION_MAX,
	OPTION_FILE,
	OPTION_ITERATIONS,
	OPTION_SEED,
	OPTION_KERNEL,
	OPTION_SIZE,
	OPTION_TIMER,
	OPTION_THREADS,
	OPTION_JSON,
};

struct request {
	struct length_settings settings;
	const char *file, *folder;
	struct sample lengths;
	struct cache_kernel_settings kernel;
	bool in_steps, as_json;
	uint64_t nr_threads;
	/* Ids. If the user chose none, those that cannot be opened are left out. */
	unsigned int timers[PERFVAR_NR_TIMERS], nr_timers;
	bool chose_timers;
};

static const char help[] =
	"usage: perfvar vkern [OPTION]...\n\n"
	"Times gauges of known lengths, and shows each timer's error before and after\n"
	"filtering. Writes met.csv, tf.csv and intended.csv for the first timer, and\n"
	"met-NAME.csv and tf-NAME.csv for the others. It runs on ranks under mpirun.\n\n"
	"      --distribution NAME  constant, uniform, normal (default) or pareto\n"
	"      --length NS          the mean of normal, and the least of the others (default: 1000)\n"
	"      --spread SHARE       of the length: the deviation of normal, or the range of\n"
	"                           uniform (default: 0.1)\n"
	"      --levels N           let uniform have only N lengths, equally often\n"
	"      --shape A            of pareto (default: 10)\n"
	"      --min NS, --max NS   draw again outside these\n"
	"      --file FILE          take the lengths from there, one on each line\n"
	"      --iterations         lengths are subtractions, not nanoseconds\n"
	"  -n, --samples N          of each thread or rank (default: 10000, or fewer if long)\n"
	"      --seed N             (default: 1)\n"
	"      --kernel NAME        disturb the caches before each gauge: init, triad, scale,\n"
	"                           copy, add, pow, dgemm or mpi_bcast\n"
	"      --size KIB           that kernel's memory (default: 1024)\n"
	"      --timer LIST         between commas (default: all; see perfvar timers)\n"
	"      --threads N          (default: 1)\n"
	"  -o, --output DIR         (default: here, unless that has a met.csv)\n"
	"      --json               print the result as JSON\n\n"
	"Example: perfvar vkern --length 500 --kernel triad --timer rdtscp,clock_gettime\n";

static void add_timer(struct request *request, unsigned int id)
{
	for (unsigned int i = 0; i < request->nr_timers; i++)
		if (request->timers[i] == id)
			return;
	request->timers[request->nr_timers++] = id;
}

static void add_timers(struct request *request, const char *list)
{
	char *rest = strdupa(list), *name;

	while ((name = strsep(&rest, ",")))
		add_timer(request, cli_timer(name));
	request->chose_timers = true;
}

static void take_length_option(struct length_settings *settings, int option)
{
	if (option == OPTION_DISTRIBUTION)
		settings->distribution = cli_choose("distribution", optarg,
						    length_distribution_name);
	else if (option == OPTION_LENGTH)
		settings->base = cli_real("--length", 0, GAUGE_MAX_NS);
	else if (option == OPTION_SPREAD)
		settings->spread = cli_share("--spread", 0, 1e6);
	else if (option == OPTION_SHAPE)
		settings->pareto_shape = cli_real("--shape", 0.1, 1e6);
	else if (option == OPTION_LEVELS)
		settings->levels = cli_number("--levels", 2, TEAM_MAX_SAMPLES);
	else if (option == OPTION_MIN)
		settings->min = cli_real("--min", 0, GAUGE_MAX_NS);
	else if (option == OPTION_MAX)
		settings->max = cli_real("--max", 0, GAUGE_MAX_NS);
	else if (option == OPTION_SEED)
		settings->seed = cli_number("--seed", 0, UINT32_MAX - 1);
	else if (option == 'n')
		settings->count = cli_number("--samples", 1, TEAM_MAX_SAMPLES);
}

static void take_option(struct request *request, int option)
{
	take_length_option(&request->settings, option);
	if (option == OPTION_FILE)
		request->file = optarg;
	else if (option == OPTION_KERNEL)
		request->kernel.kind = cli_choose("kernel", optarg, cache_kernel_name);
	else if (option == OPTION_SIZE)
		request->kernel.kib = cli_number("--size", 0, CACHE_KERNEL_MAX_KIB);
	else if (option == OPTION_TIMER)
		add_timers(request, optarg);
	else if (option == OPTION_THREADS)
		request->nr_threads = cli_number("--threads", 1, TEAM_MAX_THREADS);
	else if (option == 'o')
		request->folder = cli_path("-o");
	else if (option == 'h')
		cli_help_old(help);
	request->in_steps |= option == OPTION_ITERATIONS;
	request->as_json |= option == OPTION_JSON;
}

static void parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "distribution", required_argument, NULL, OPTION_DISTRIBUTION },
		{ "length", required_argument, NULL, OPTION_LENGTH },
		{ "spread", required_argument, NULL, OPTION_SPREAD },
		{ "shape", required_argument, NULL, OPTION_SHAPE },
		{ "levels", required_argument, NULL, OPTION_LEVELS },
		{ "min", required_argument, NULL, OPTION_MIN },
		{ "max", required_argument, NULL, OPTION_MAX },
		{ "file", required_argument, NULL, OPTION_FILE },
		{ "iterations", no_argument, NULL, OPTION_ITERATIONS },
		{ "samples", required_argument, NULL, 'n' },
		{ "seed", required_argument, NULL, OPTION_SEED },
		{ "kernel", required_argument, NULL, OPTION_KERNEL },
		{ "size", required_argument, NULL, OPTION_SIZE },
		{ "timer", required_argument, NULL, OPTION_TIMER },
		{ "threads", required_argument, NULL, OPTION_THREADS },
		{ "output", required_argument, NULL, 'o' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct perfvar_time_page line;
	int option;

	while ((option = cli_next_option_old(argc, argv, ":n:o:h", options)) != -1)
		take_option(request, option);
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
	if (request->chose_timers)
		return;

	add_timer(request, perfvar_timer_default(perfvar_clock_line(&line)));
	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++)
		add_timer(request, id);
}

static int find_lengths(struct request *request, struct error *error)
{
	struct length_settings *settings = &request->settings;
	struct sample *lengths = &request->lengths;
	/* A kernel passes through about ten bytes in a nanosecond. */
	double each_ns = settings->base + (double)cache_kernel_real_kib(request->kernel) * 100;

	if (!request->file) {
		if (!settings->count)
			settings->count = fmax(fmin(DEFAULT_TIME_NS / each_ns, DEFAULT_SAMPLES),
					       FEWEST_DEFAULT_SAMPLES);
		return lengths_draw(lengths, settings, error);
	}

	if (sample_read(lengths, request->file, NULL, error))
		return -EINVAL;
	filter_tell_of_title(lengths, request->file);
	if (settings->count && settings->count < lengths->values.count)
		lengths->values.count = settings->count;
	array_for_each(length, &lengths->values)
		if (*length < 0 || *length > GAUGE_MAX_NS)
			return error_set(
				error, -ERANGE,
				"%s: its length number %td is %g, and must be from 0 to %g",
				request->file, length - lengths->values.items + 1, *length,
				GAUGE_MAX_NS);
	return 0;
}

struct results {
	struct staged_files files;
	struct vkern_score scores[PERFVAR_NR_TIMERS];
	size_t count;
};

static int note_result(const struct vkern *vkern, struct results *results)
{
	size_t count = vkern->count * vkern->timing.member->size;
	const char *name = results->count ? vkern->timing.timer->name : "";
	struct staged_files *files = &results->files;

	if (!results->count)
		experiment_write(staged_open(files, "intended.csv"), vkern->intended, count);
	experiment_write(staged_open(files, "met%s%s.csv", *name ? "-" : "", name), vkern->measured,
			 count);
	experiment_write(staged_open(files, "tf%s%s.csv", *name ? "-" : "", name), vkern->noise,
			 count);
	return vkern_score(vkern, &results->scores[results->count++]);
}

static void print_json(const struct vkern *vkern, const struct results *results)
{
	int nr_members = vkern->timing.member->size;
	json_t *rows = json_array();

	for (const struct vkern_score *at = results->scores; at < results->scores + results->count;
	     at++)
		json_array_append_new(rows, json_pack("{s:s, s:f, s:f, s:f, s:f, s:s}", "name",
						      at->timer, "median_ns", at->raw_median_ns,
						      "filtered_median_ns", at->filtered_median_ns,
						      "error_ns", at->raw_ns, "filtered_error_ns",
						      at->filtered_ns, "verdict",
						      verdict_name(at->verdict)));
	cli_print_json(json_pack("{s:I, s:i, s:f, s:o}", "samples",
				 (json_int_t)vkern->count * nr_members, "members", nr_members,
				 "intended_median_ns", vkern->typical_ns, "timers", rows));
}

static void print_text(const struct vkern *vkern, const struct results *results)
{
	struct text_table table = { 0 };

	text_table_headings(&table, "Timer, in ns", "median", "filtered", "error", "filtered",
			    "verdict", NULL);
	for (const struct vkern_score *at = results->scores; at < results->scores + results->count;
	     at++) {
		text_table_cell(&table, "%s", at->timer);
		text_table_cell(&table, "%.1f", at->raw_median_ns);
		text_table_cell(&table, "%.1f", at->filtered_median_ns);
		text_table_cell(&table, "%.1f", at->raw_ns);
		text_table_cell(&table, "%.1f", at->filtered_ns);
		text_table_cell(&table, "%s", filter_verdict_text(at->verdict));
		text_table_end_row(&table);
	}
	text_table_print(&table, stdout);
	printf("\n%zu gauges, with an intended median of %.0f ns. The error is the mean distance of\n"
	       "the quantiles from the intended ones.\n",
	       vkern->count * vkern->timing.member->size, vkern->typical_ns);
}

static int measure_timers(struct vkern *vkern, const struct request *request,
			  struct results *results, struct error *error)
{
	const struct team_member *member = vkern->timing.member;

	for (unsigned int i = 0; i < request->nr_timers; i++) {
		int err;

		if (!member->rank)
			cli_progress("timer %u of %u", i + 1, request->nr_timers);
		err = vkern_measure(vkern, request->timers[i], error);
		if (err && request->chose_timers)
			return err;
		if (!err &&
		    member->operations->any(member, !member->rank && note_result(vkern, results)))
			return error_no_memory(error);
	}
	return 0;
}

static int work(const struct team_member *member, void *data)
{
	const struct request *request = data;
	char folder[PATH_MAX];
	struct results results = { .files.folder = folder };
	struct vkern vkern = { 0 };
	struct error error;
	int err = member->rank ? 0 :
				 experiment_choose_folder(folder, request->folder, "vkern",
							  "met.csv", &error);

	if (member->operations->any(member, err))
		return experiment_finish(member, err ?: -ECANCELED, &error);

	err = vkern_open(&vkern, member, &request->lengths, request->in_steps, request->kernel,
			 &error);
	if (!err)
		err = measure_timers(&vkern, request, &results, &error);
	if (!err && perfvar_recorder_find())
		vkern_run_as_region(&vkern, REGION_NAME);

	err = staged_finish(&results.files, err, &error);
	if (!member->rank)
		cli_progress(NULL);
	if (!err && !member->rank)
		(request->as_json ? print_json : print_text)(&vkern, &results);
	vkern_close(&vkern);
	return experiment_finish(member, err, &error);
}

int vkern_main(int argc, char **argv)
{
	struct request request = {
		.settings = { .distribution = LENGTHS_NORMAL,
			      .base = 1000,
			      .spread = 0.1,
			      .pareto_shape = 10,
			      .max = GAUGE_MAX_NS,
			      .seed = 1 },
		.kernel.kib = DEFAULT_KERNEL_KIB,
		.nr_threads = 1,
	};
	struct error error;
	int status = EXIT_FAILURE;

	experiment_join_ranks("vkern", argv);
	parse_options(&request, argc, argv);
	if (find_lengths(&request, &error))
		cli_message("%s", error.text);
	else
		status = experiment_run(request.nr_threads, work, &request);
	free(request.lengths.values.items);
	return status;
}
