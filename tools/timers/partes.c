// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar partes, and partes-mpi.x */

#include <errno.h>
#include <stdlib.h>

#include "cli.h"
#include "experiment.h"
#include "timers/partes_output.h"

#define MAX_QUANTILES 1000000
#define MARKER "partes_ta_cdf.csv"

/* Those of the second side follow the first's. */
enum {
	OPTION_TIME = 256,
	OPTION_FRONT = OPTION_TIME + 2,
	OPTION_FRONT_SIZE = OPTION_FRONT + 2,
	OPTION_REAR = OPTION_FRONT_SIZE + 2,
	OPTION_REAR_SIZE = OPTION_REAR + 2,
	OPTION_TESTS = OPTION_REAR_SIZE + 2,
	OPTION_TILES,
	OPTION_CUT,
	OPTION_TIMER,
	OPTION_GAUGE,
	OPTION_FIND,
	OPTION_TOLERANCE,
	OPTION_THREADS,
	OPTION_JSON,
};

struct request {
	struct partes_settings settings;
	const char *folder;
	uint64_t nr_threads;
	double tolerance;
	bool finds, as_json, replaces_files;
};

static const char help[] =
	"usage: perfvar partes --ta NS --tb NS [OPTION]...\n"
	"       perfvar partes --find [--tolerance 1%] [OPTION]...\n\n"
	"Times gauges of two lengths, and shows how well the timer tells them apart; or finds\n"
	"the shortest interval that it can measure. It runs on ranks under mpirun.\n\n"
	"      --ta NS, --tb NS     the two lengths\n"
	"      --ntests N           samples of each thread or rank (default: 1000)\n"
	"      --ntiles N           quantiles (default: 100)\n"
	"      --cut-p SHARE        count only that share of them, from the lowest (default: 1)\n"
	"      --timer NAME         see perfvar timers (default: clock_gettime)\n"
	"      --gauge NAME         sub_scalar (default), fma_scalar, fma_avx2 or fma_avx512\n"
	"      --fkern-a NAME       run before each gauge of ta: none, triad, scale, copy, add,\n"
	"                           pow, dgemm, mpi_bcast or init\n"
	"      --fsize-a KIB        its memory\n"
	"      --rkern-a, --rsize-a the same after each gauge\n"
	"      --fkern-b, --fsize-b, --rkern-b, --rsize-b\n"
	"                           the same for tb\n"
	"      --find               search, between the kernels of ta\n"
	"      --tolerance SHARE    the mean error that it allows (default: 1%)\n"
	"      --threads N          (default: 1)\n"
	"  -o, --output DIR         for the samples (default: here, unless that has some)\n"
	"      --json               print the result as JSON\n\n"
	"Example: mpirun -n 2 perfvar partes --ta 1000 --tb 2000 --fkern-a triad --fsize-a 512\n";

static void take_side_option(struct partes_side *sides, int option)
{
	int index = (option - OPTION_TIME) % 2;
	struct partes_side *side = &sides[index];

	option -= index;
	if (option == OPTION_TIME)
		side->ns = (double)cli_number(index ? "--tb" : "--ta", 1, (uint64_t)GAUGE_MAX_NS);
	else if (option == OPTION_FRONT || option == OPTION_REAR)
		(option == OPTION_FRONT ? &side->front : &side->rear)->kind =
			cli_choose("kernel", optarg, cache_kernel_name);
	else
		(option == OPTION_FRONT_SIZE ? &side->front : &side->rear)->kib =
			cli_number("a kernel's size in KiB", 0, CACHE_KERNEL_MAX_KIB);
}

static void take_option(struct request *request, int option)
{
	struct partes_settings *settings = &request->settings;

	if (option >= OPTION_TIME && option < OPTION_TESTS)
		take_side_option(settings->sides, option);
	else if (option == OPTION_TESTS)
		settings->nr_tests = cli_number("--ntests", 1, TEAM_MAX_SAMPLES);
	else if (option == OPTION_TILES)
		settings->nr_quantiles = cli_number("--ntiles", 2, MAX_QUANTILES);
	else if (option == OPTION_CUT)
		settings->kept_share = cli_share("--cut-p", 1.0 / MAX_QUANTILES, 1);
	else if (option == OPTION_TIMER)
		settings->timer = cli_timer(optarg);
	else if (option == OPTION_GAUGE)
		settings->gauge = cli_choose("gauge", optarg, gauge_name);
	else if (option == OPTION_TOLERANCE)
		request->tolerance = cli_share("--tolerance", 1e-6, 0.99);
	else if (option == OPTION_THREADS)
		request->nr_threads = cli_number("--threads", 1, TEAM_MAX_THREADS);
	else if (option == 'o')
		request->folder = cli_path("-o");
	else if (option == 'h')
		cli_help_old(help);
	request->finds |= option == OPTION_FIND;
	request->as_json |= option == OPTION_JSON;
}

static void parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "ta", required_argument, NULL, OPTION_TIME },
		{ "tb", required_argument, NULL, OPTION_TIME + 1 },
		{ "fkern-a", required_argument, NULL, OPTION_FRONT },
		{ "fkern-b", required_argument, NULL, OPTION_FRONT + 1 },
		{ "fsize-a", required_argument, NULL, OPTION_FRONT_SIZE },
		{ "fsize-b", required_argument, NULL, OPTION_FRONT_SIZE + 1 },
		{ "rkern-a", required_argument, NULL, OPTION_REAR },
		{ "rkern-b", required_argument, NULL, OPTION_REAR + 1 },
		{ "rsize-a", required_argument, NULL, OPTION_REAR_SIZE },
		{ "rsize-b", required_argument, NULL, OPTION_REAR_SIZE + 1 },
		{ "ntests", required_argument, NULL, OPTION_TESTS },
		{ "ntiles", required_argument, NULL, OPTION_TILES },
		{ "cut-p", required_argument, NULL, OPTION_CUT },
		{ "timer", required_argument, NULL, OPTION_TIMER },
		{ "gauge", required_argument, NULL, OPTION_GAUGE },
		{ "find", no_argument, NULL, OPTION_FIND },
		{ "tolerance", required_argument, NULL, OPTION_TOLERANCE },
		{ "threads", required_argument, NULL, OPTION_THREADS },
		{ "output", required_argument, NULL, 'o' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	const struct partes_side *sides = request->settings.sides;
	int option;

	while ((option = cli_next_option_old(argc, argv, ":o:h", options)) != -1)
		take_option(request, option);
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
	if (!request->finds && (sides[0].ns == 0 || sides[1].ns == 0))
		cli_wrong_usage("give --ta and --tb, or --find");
	if (!request->finds && sides[0].ns > sides[1].ns)
		cli_wrong_usage("--ta must not be above --tb");
}

static int write_files(const char *folder, const struct partes_series series[2],
		       const struct partes_settings *settings, int nr_members, struct error *error)
{
	struct staged_files files = { .folder = folder };

	for (int side = 0; side < 2; side++) {
		FILE *out;

		for (int rank = 0; rank < nr_members; rank++) {
			out = staged_open(&files, "partes_t%c_r%d.csv", 'a' + side, rank);
			experiment_write(out, series[side].measured + rank * settings->nr_tests,
					 settings->nr_tests);
		}
		out = staged_open(&files, "partes_t%c_cdf.csv", 'a' + side);
		for (uint64_t i = 0; i < settings->nr_quantiles; i++)
			experiment_write(out,
					 &(double){ partes_quantile(&series[side].sorted, i,
								    settings->nr_quantiles) },
					 1);
	}
	return staged_finish(&files, 0, error);
}

static int compare_sides(const struct team_member *member, void *data)
{
	const struct request *request = data;
	struct partes_series series[2] = { 0 };
	char folder[PATH_MAX];
	struct error error;
	int err = 0;

	snprintf(folder, sizeof(folder), "%s", request->folder ?: ".");
	if (!member->rank && !request->replaces_files)
		err = experiment_choose_folder(folder, request->folder, "partes", MARKER, &error);
	if (member->operations->any(member, err))
		err = err ?: -ECANCELED;

	for (int side = 0; !err && side < 2; side++) {
		if (!member->rank)
			cli_progress("measuring t%c", 'a' + side);
		err = partes_measure(&series[side], member, &request->settings, side, &error);
	}
	if (!member->rank)
		cli_progress(NULL);
	if (!err && !member->rank) {
		partes_print(series, &request->settings, member->size, request->as_json);
		err = write_files(folder, series, &request->settings, member->size, &error);
	}
	partes_free(&series[0]);
	partes_free(&series[1]);
	return experiment_finish(member, err, &error);
}

static int find_shortest(const struct team_member *member, void *data)
{
	const struct request *request = data;
	struct partes_search search = { 0 };
	struct error error;
	int err;

	if (!member->rank)
		cli_progress("searching");
	err = partes_search(&search, member, &request->settings, request->tolerance, &error);
	if (!member->rank)
		cli_progress(NULL);
	if (!err && !member->rank)
		partes_print_search(&search, &request->settings, request->tolerance,
				    request->as_json);
	free(search.probes.items);
	return experiment_finish(member, err, &error);
}

static int run(const char *name, bool replaces_files, int argc, char **argv)
{
	struct request request = {
		.settings = { .timer = PERFVAR_TIMER_ID_clock_gettime,
			      .nr_tests = 1000,
			      .nr_quantiles = 100,
			      .kept_share = 1 },
		.nr_threads = 1,
		.tolerance = 0.01,
		.replaces_files = replaces_files,
	};

	experiment_join_ranks(name, argv);
	parse_options(&request, argc, argv);
	return experiment_run(request.nr_threads, request.finds ? find_shortest : compare_sides,
			      &request);
}

int partes_main(int argc, char **argv)
{
	return run("partes", false, argc, argv);
}

int partes_old_main(int argc, char **argv)
{
	return run("partes-mpi.x", true, argc, argv);
}
