// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar partes, and its old name partes-mpi.x. */

#include <stdlib.h>

#include "cli.h"
#include "experiment.h"
#include "timers/partes_output.h"

#define MAX_QUANTILES 1000000

/* Each of the first five options has two keys: the one named here for ta, and the next for tb. */
enum {
	OPTION_TIME = OPTION_WITHOUT_LETTER,
	OPTION_FRONT = OPTION_TIME + 2,
	OPTION_FRONT_SIZE = OPTION_FRONT + 2,
	OPTION_REAR = OPTION_FRONT_SIZE + 2,
	OPTION_REAR_SIZE = OPTION_REAR + 2,
	OPTION_TESTS = OPTION_REAR_SIZE + 2,
	OPTION_QUANTILES,
	OPTION_CUT,
	OPTION_TIMER,
	OPTION_GAUGE,
	OPTION_FIND,
	OPTION_TOLERANCE,
};

struct request {
	struct experiment_options shared;
	struct partes_settings settings;
	double tolerance;
	bool finds_shortest;
	/* The old name replaces its earlier files, as the original does. */
	bool replaces_files;
};

static const struct cli_option options[] = {
	{ OPTION_TIME, "ta", "NS", "the length of the shorter gauge" },
	{ OPTION_TIME + 1, "tb", "NS", "the length of the longer gauge" },
	{ OPTION_TESTS, "ntests", "N",
	  "take N samples of each length on each thread or rank (default: 1000)" },
	{ OPTION_QUANTILES, "ntiles", "N", "compare N quantiles of the samples (default: 100)" },
	{ OPTION_CUT, "cut-p", "SHARE",
	  "count only this share of the quantiles, from the lowest (default: 1)" },
	{ OPTION_TIMER, "timer", "NAME",
	  "test this timer, of those that perfvar timers lists (default: clock_gettime)" },
	{ OPTION_GAUGE, "gauge", "NAME",
	  "the instruction that a gauge repeats: sub_scalar (the default), fma_scalar, "
	  "fma_avx2 or fma_avx512" },
	{ OPTION_FRONT, "fkern-a", "NAME",
	  "run this kernel before each gauge of ta, to disturb the caches: "
	  "none (the default), triad, scale, copy, add, pow, dgemm, mpi_bcast or init" },
	{ OPTION_FRONT_SIZE, "fsize-a", "KIB", "the memory of the kernel before ta (default: 0)" },
	{ OPTION_REAR, "rkern-a", "NAME", "run this kernel after each gauge of ta" },
	{ OPTION_REAR_SIZE, "rsize-a", "KIB", "the memory of the kernel after ta" },
	{ OPTION_FRONT + 1, "fkern-b", "NAME", "run this kernel before each gauge of tb" },
	{ OPTION_FRONT_SIZE + 1, "fsize-b", "KIB", "the memory of the kernel before tb" },
	{ OPTION_REAR + 1, "rkern-b", "NAME", "run this kernel after each gauge of tb" },
	{ OPTION_REAR_SIZE + 1, "rsize-b", "KIB", "the memory of the kernel after tb" },
	{ OPTION_FIND, "find", NULL,
	  "search for the shortest interval that the timer can measure, with the "
	  "kernels of ta" },
	{ OPTION_TOLERANCE, "tolerance", "SHARE",
	  "the mean error that --find allows, as a share of the interval (default: 1%)" },
	{ .group = experiment_option_group },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar partes --ta NS --tb NS [OPTION]...\n"
		    "       perfvar partes --find [--tolerance 1%] [OPTION]...",
	.description =
		"Times gauges, which are work of a known length, and shows how well a timer tells\n"
		"two lengths apart. With --find, it finds the shortest interval that the timer\n"
		"can measure. Under mpirun, it measures on every rank.",
	.options = options,
	.example = "mpirun -n 2 perfvar partes --ta 1000 --tb 2000 --fkern-a triad --fsize-a 512",
};

static void take_side_option(struct partes_side *sides, int key)
{
	int index = (key - OPTION_TIME) % 2;
	struct partes_side *side = &sides[index];

	key -= index;
	if (key == OPTION_TIME)
		side->ns = (double)cli_number(index ? "--tb" : "--ta", 1, (uint64_t)GAUGE_MAX_NS);
	else if (key == OPTION_FRONT || key == OPTION_REAR)
		(key == OPTION_FRONT ? &side->front : &side->rear)->kind =
			cli_choose("kernel", optarg, cache_kernel_name);
	else
		(key == OPTION_FRONT_SIZE ? &side->front : &side->rear)->kib =
			cli_number("a kernel's size in KiB", 0, CACHE_KERNEL_MAX_KIB);
}

static void take_option(struct request *request, int key)
{
	struct partes_settings *settings = &request->settings;

	if (key >= OPTION_TIME && key < OPTION_TESTS)
		take_side_option(settings->sides, key);
	else if (key == OPTION_TESTS)
		settings->nr_tests = cli_number("--ntests", 1, TEAM_MAX_SAMPLES);
	else if (key == OPTION_QUANTILES)
		settings->nr_quantiles = cli_number("--ntiles", 2, MAX_QUANTILES);
	else if (key == OPTION_CUT)
		settings->kept_share = cli_share("--cut-p", 1.0 / MAX_QUANTILES, 1);
	else if (key == OPTION_TIMER)
		settings->timer = cli_timer(optarg);
	else if (key == OPTION_GAUGE)
		settings->gauge = cli_choose("gauge", optarg, gauge_name);
	else if (key == OPTION_FIND)
		request->finds_shortest = true;
	else if (key == OPTION_TOLERANCE)
		request->tolerance = cli_share("--tolerance", 1e-6, 0.99);
	else
		experiment_take_option(&request->shared, key);
}

static void parse_options(struct request *request, int argc, char **argv)
{
	const struct partes_side *sides = request->settings.sides;
	int key;

	while ((key = cli_next_option(argc, argv, &usage)) != -1)
		take_option(request, key);
	cli_expect_no_arguments(argc, argv);
	if (!request->finds_shortest && (sides[0].ns == 0 || sides[1].ns == 0))
		cli_wrong_usage("give --ta and --tb, or --find");
	if (!request->finds_shortest && sides[0].ns > sides[1].ns)
		cli_wrong_usage("--ta must not be above --tb");
}

static int compare_sides(const struct team_member *member, void *data)
{
	const struct request *request = data;
	const struct partes_settings *settings = &request->settings;
	struct partes_series series[2] = { 0 };
	char folder[PATH_MAX];
	struct error error;
	int err = 0;

	snprintf(folder, sizeof(folder), "%s", request->shared.folder ?: ".");
	if (!member->rank && !request->replaces_files)
		err = experiment_choose_folder(folder, request->shared.folder, "partes",
					       PARTES_MARKER_FILE, &error);
	err = team_agree(member, err, &error);

	for (int side = 0; !err && side < 2; side++) {
		if (!member->rank)
			cli_progress("measuring t%c", 'a' + side);
		err = partes_measure(&series[side], member, settings, side, &error);
	}
	if (!member->rank)
		cli_progress(NULL);
	if (!err && !member->rank) {
		if (request->shared.as_json)
			cli_print_json(partes_to_json(series, settings, member->size));
		else
			partes_print(stdout, series, settings, member->size);
		err = partes_write_files(folder, series, settings, member->size, &error);
	}
	partes_free(&series[0]);
	partes_free(&series[1]);
	return experiment_finish(member, err, &error);
}

static int find_shortest(const struct team_member *member, void *data)
{
	const struct request *request = data;
	const struct partes_settings *settings = &request->settings;
	struct partes_search search = { 0 };
	struct error error;
	int err;

	if (!member->rank)
		cli_progress("searching");
	err = partes_search(&search, member, settings, request->tolerance, &error);
	if (!member->rank)
		cli_progress(NULL);
	if (!err && !member->rank) {
		if (request->shared.as_json)
			cli_print_json(
				partes_search_to_json(&search, settings, request->tolerance));
		else
			partes_search_print(stdout, &search, settings, request->tolerance);
	}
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
		.tolerance = 0.01,
		.replaces_files = replaces_files,
	};

	experiment_join_ranks(name, argv);
	parse_options(&request, argc, argv);
	return experiment_run(&request.shared,
			      request.finds_shortest ? find_shortest : compare_sides, &request);
}

int partes_main(int argc, char **argv)
{
	return run("partes", false, argc, argv);
}

int partes_old_main(int argc, char **argv)
{
	return run("partes-mpi.x", true, argc, argv);
}
