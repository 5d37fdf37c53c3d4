// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar run */

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <perfvar/energy.h>

#include "base/text.h"
#include "cli.h"
#include "compat/urja/session.h"
#include "governor/governor.h"
#include "metrics.h"
#include "record/record.h"
#include "repeat.h"
#include "runtime/core/timers.h"

#define MAX_EVERY 1000000000
#define DEFAULT_ENERGY_MS 2
#define HELP_WIDTH 78

enum {
	OPTION_RING_ROWS = 256,
	OPTION_EVERY,
	OPTION_REGION_EVENTS,
	OPTION_COUNTER_BACKEND,
	OPTION_REGION_ENERGY,
	OPTION_NO_NOISE,
	OPTION_GOVERNOR,
	OPTION_SET,
	OPTION_TIMER,
	OPTION_CALIBRATE,
	OPTION_METRIC,
	OPTION_MPI,
	OPTION_REPEAT,
};

/* They are parsed last, since the backend decides which names are known. */
struct region_event_lists {
	DECLARE_ARRAY(const char *, texts);
};

static void print_help(void)
{
	size_t column = HELP_WIDTH;

	printf("usage: perfvar run [OPTION]... -- COMMAND [ARGUMENT]...\n\n"
	       "Records COMMAND with its threads and child processes, and passes on its\n"
	       "streams, signals and exit status.\n\n"
	       "  -o, --output DIR   the run folder (default: a new one, which it names)\n"
	       "      --repeat N     record N runs into it, for perfvar compare\n"
	       "  -i, --interval MS  time between samples (default: %d)\n"
	       "  -e, --events LIST  what to count, between commas; may be repeated (default:\n"
	       "                     %s)\n"
	       "      --metric SPEC  also record numbers from files, or cpufreq, temperatures,\n"
	       "                     memory or network; may be repeated; see perfvar metrics\n"
	       "      --mpi          make regions of MPI's collectives and the time between them\n"
	       "      --ring-rows N  region rows of 24 bytes to which a thread's ring may grow;\n"
	       "                     rounded up to a power of two (default: %u)\n"
	       "      --every N      time only every Nth call of each region (default: 1)\n"
	       "      --region-events LIST\n"
	       "                     add these counts to each call of a region\n"
	       "      --counter-backend NAME\n"
	       "                     how those are read: asm (default), perf_event_open,\n"
	       "                     papi_read or none\n"
	       "      --region-energy[=MS]\n"
	       "                     add energy to each call, refreshed that often (default: %d)\n"
	       "      --no-noise     do not record what disturbed each call\n"
	       "      --timer NAME   time regions with that one; see perfvar timers\n"
	       "      --calibrate    sample the timer's noise, so that the report can remove it\n"
	       "      --governor POLICY\n"
	       "                     scale the frequency of the command's CPUs\n"
	       "      --set KEY=VALUE\n"
	       "                     a tunable of that policy; may be repeated\n\n"
	       "Events may end in :u (user mode) or :k (kernel mode). rNNN is a raw code.\n"
	       "PAPI's names work too, such as PAPI_TOT_INS or perf::TASK-CLOCK.",
	       SAMPLER_DEFAULT_INTERVAL_MS, EVENTS_DEFAULT, COLLECTOR_DEFAULT_ROWS,
	       DEFAULT_ENERGY_MS);

	for (size_t i = 0; perfvar_event_known_name(i); i++) {
		if (column + strlen(perfvar_event_known_name(i)) >= HELP_WIDTH) {
			fputs("\n ", stdout);
			column = 1;
		}
		column += printf(" %s", perfvar_event_known_name(i));
	}
	puts("\n");
	governor_print_tunables();
	puts("\nExample: perfvar run -o first -i 10 -e cycles,instructions -- ./solver");
}

static void add_events(struct event_list *events, const char *list)
{
	struct error error;

	if (events_parse(events, list, &error))
		cli_wrong_usage("%s", error.text);
}

static const char *backend_option(void)
{
	static const char *const backends[] = { "asm", "perf_event_open", "papi_read", "none" };

	for (size_t i = 0; i < ARRAY_SIZE(backends); i++)
		if (!strcmp(optarg, backends[i]))
			return backends[i];
	cli_wrong_usage("unknown backend '%.100s'; use asm, perf_event_open, papi_read or none",
			optarg);
}

static uint32_t energy_period_option(void)
{
	const uint32_t us_per_ms = NS_PER_MS / NS_PER_US;

	if (!optarg)
		return DEFAULT_ENERGY_MS * us_per_ms;
	return us_per_ms * cli_number("--region-energy", PERFVAR_MIN_REFRESH_US / us_per_ms,
				      PERFVAR_MAX_REFRESH_US / us_per_ms);
}

static void add_region_events(struct row_settings *rows, struct region_event_lists *lists)
{
	rows->events.limit = PERFVAR_MAX_EVENTS;
	rows->events.others = strcmp(rows->backend, "papi_read") == 0 ? EVENTS_KEEP : EVENTS_REFUSE;
	array_for_each(text, &lists->texts)
		add_events(&rows->events, *text);
	free(lists->texts.items);
}

/* Puts @first before what the variable has, as an item of a list with colons. */
static void prepend(const char *variable, const char *first)
{
	const char *others = getenv(variable) ?: "";
	char *list = NULL;

	if (asprintf(&list, "%s%s%s", first, *others ? ":" : "", others) < 0)
		list = NULL;
	setenv(variable, cli_need(list), true);
	free(list);
}

static void preload_mpi_regions(void)
{
	char library[PATH_MAX];

	if (!session_find_library(library, "libperfvar-mpi.so")) {
		cli_message(
			"--mpi needs " PERFVAR_LIB_FROM_BIN
			"/libperfvar-mpi.so from perfvar's folder, at a path with no space or colon; it is built where MPI is found");
		exit(EXIT_FAILURE);
	}
	/* Another profiler calls MPI directly, and would pass us by. We pass each call on to it. */
	prepend("LD_PRELOAD", library);
	/* A program that was built with AddressSanitizer otherwise refuses any preloaded library. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static void refuse_launcher(char *const *argv)
{
	static const char *const launchers[] = { "mpirun", "mpiexec", "orterun", "prterun",
						 "srun",   "aprun",   "jsrun",	 "ibrun" };
	const char *name = basename(*argv);
	char words[512] = "";
	size_t length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(launchers); i++) {
		const char *rest = text_after(name, launchers[i]);

		if (!rest || (*rest && *rest != '.'))
			continue;
		/* Which of the words is the program, only the launcher knows. Most are plain. */
		for (; *argv && length < sizeof(words) &&
		       (!length || **argv == '-' || isdigit((unsigned char)**argv));
		     argv++)
			length += snprintf(words + length, sizeof(words) - length, "%s ", *argv);
		cli_wrong_usage(
			"with --mpi, each rank needs a perfvar run of its own, so put the launcher and its options first: %sperfvar run --mpi -- %s%s",
			words, *argv ?: "PROGRAM", *argv && argv[1] ? " ..." : "");
	}
}

static uint64_t round_up_to_power_of_two(uint64_t value)
{
	return 2ULL << (63 - __builtin_clzll(value - 1));
}

static void configure_governor(struct governor_config *config, bool is_chosen,
			       struct assignments *assignments)
{
	struct error error;

	if (assignments->words.count && !is_chosen)
		cli_wrong_usage("--set needs --governor");
	governor_assign(config, assignments);
	free(assignments->words.items);
	if (policy_check(config, &error))
		cli_wrong_usage("%s", error.text);
}

/* Returns the number of runs for a set, or zero. */
static uint64_t parse_options(int argc, char **argv, struct record_request *request,
			      struct governor_config *governor)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "repeat", required_argument, NULL, OPTION_REPEAT },
		{ "interval", required_argument, NULL, 'i' },
		{ "events", required_argument, NULL, 'e' },
		{ "metric", required_argument, NULL, OPTION_METRIC },
		{ "mpi", no_argument, NULL, OPTION_MPI },
		{ "ring-rows", required_argument, NULL, OPTION_RING_ROWS },
		{ "every", required_argument, NULL, OPTION_EVERY },
		{ "region-events", required_argument, NULL, OPTION_REGION_EVENTS },
		{ "counter-backend", required_argument, NULL, OPTION_COUNTER_BACKEND },
		{ "region-energy", optional_argument, NULL, OPTION_REGION_ENERGY },
		{ "no-noise", no_argument, NULL, OPTION_NO_NOISE },
		{ "timer", required_argument, NULL, OPTION_TIMER },
		{ "calibrate", no_argument, NULL, OPTION_CALIBRATE },
		{ "governor", required_argument, NULL, OPTION_GOVERNOR },
		{ "set", required_argument, NULL, OPTION_SET },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct sampler_settings *settings = &request->settings;
	struct region_event_lists lists = { 0 };
	struct assignments assignments = { 0 };
	uint64_t nr_runs = 0;

	for (;;) {
		switch (cli_next_option_old(argc, argv, "+:o:i:e:h", options)) {
		case 'o':
			request->folder = cli_path("-o");
			break;
		case OPTION_REPEAT:
			nr_runs = cli_number("--repeat", 1, REPEAT_MAX);
			break;
		case 'i':
			settings->interval_ns = cli_number("-i", 1, CLI_MAX_INTERVAL_MS) *
						NS_PER_MS;
			break;
		case 'e':
			add_events(&settings->events, optarg);
			request->named_its_events = true;
			break;
		case OPTION_METRIC:
			metrics_add(settings->metrics, optarg, settings->absent);
			break;
		case OPTION_MPI:
			settings->wraps_mpi = true;
			break;
		case OPTION_RING_ROWS:
			settings->ring_rows = round_up_to_power_of_two(
				cli_number("--ring-rows", PERFVAR_RING_MIN_ROWS,
					   PERFVAR_RING_MAX_ROWS));
			break;
		case OPTION_EVERY:
			settings->every = cli_number("--every", 1, MAX_EVERY);
			break;
		case OPTION_REGION_EVENTS:
			*(const char **)cli_need(array_push(&lists.texts)) = optarg;
			break;
		case OPTION_COUNTER_BACKEND:
			settings->rows.backend = backend_option();
			break;
		case OPTION_REGION_ENERGY:
			settings->rows.energy_period_us = energy_period_option();
			break;
		case OPTION_NO_NOISE:
			settings->rows.no_noise = true;
			break;
		case OPTION_TIMER:
			settings->rows.timer = perfvar_timer_name(cli_timer(optarg));
			break;
		case OPTION_CALIBRATE:
			settings->rows.calibrate = true;
			break;
		case OPTION_GOVERNOR:
			governor_choose(governor, optarg);
			settings->governor = governor;
			break;
		case OPTION_SET:
			assignments_add(&assignments, optarg);
			break;
		case 'h':
			print_help();
			exit(EXIT_SUCCESS);
		default:
			add_region_events(&settings->rows, &lists);
			configure_governor(governor, settings->governor, &assignments);
			return nr_runs;
		}
	}
}

static int record_one(const char *folder, void *data)
{
	struct record_request *request = data;
	struct record_result result;
	struct error error;
	int err;

	request->folder = folder;
	err = record(request, &result, &error);
	if (err)
		cli_message("%s%s",
			    result.stage == RECORD_RAN ? "the recording is incomplete: " : "",
			    error.text);
	if (result.stage == RECORD_NOT_SET_UP)
		return EXIT_FAILURE;
	if (result.stage == RECORD_NOT_EXECUTED)
		return cli_status_of_failed_exec(err);

	if (!folder && result.is_first_rank)
		cli_message("recorded; read it with: perfvar report %s", result.folder);
	return cli_end_as_command(result.wait_status) ?: err ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int record_set(struct record_request *request, uint64_t nr_runs)
{
	char set[PATH_MAX];

	repeat_claim(set, request->folder, "set");
	for (uint64_t number = 1; number <= nr_runs; number++) {
		int status = repeat_once(set, number, record_one, request);

		if (status) {
			cli_message("run %" PRIu64 " of %" PRIu64 " has failed, and ends the set",
				    number, nr_runs);
			return cli_end_as_command(status);
		}
	}
	if (!request->folder)
		cli_message("recorded; compare it with: perfvar compare %s OTHER", set);
	return EXIT_SUCCESS;
}

int run_main(int argc, char **argv)
{
	struct record_request request = { .warn = cli_warn };
	struct metric_set metrics = { 0 };
	struct governor_config governor;
	uint64_t nr_runs;
	int status;

	sampler_default_settings(&request.settings);
	request.settings.metrics = &metrics;
	request.settings.absent = cli_need(notes_new());
	governor_default_config(&governor);
	nr_runs = parse_options(argc, argv, &request, &governor);
	if (optind == argc)
		cli_wrong_usage("no command to run; give one after --");
	if (!request.settings.events.count)
		add_events(&request.settings.events, EVENTS_DEFAULT);
	request.argv = argv + optind;
	if (request.settings.wraps_mpi) {
		refuse_launcher(request.argv);
		preload_mpi_regions();
	}

	status = nr_runs ? record_set(&request, nr_runs) : record_one(request.folder, &request);
	metric_set_free(&metrics);
	notes_free(request.settings.absent);
	return status;
}
