// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar governor sweep */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "analysis/sweep.h"
#include "base/cpu_set.h"
#include "cli.h"
#include "dvfs/freq_cap.h"
#include "governor.h"
#include "record/record.h"
#include "tuning/sweep_output.h"

#define DEFAULT_REPEATS 5
#define IDLE_SECONDS "2"
#define LABEL_SIZE 32

/* Of the process that records one run. */
#define EXIT_REFUSED 3

enum {
	OPTION_SET = 256,
	OPTION_REPEAT,
	OPTION_JSON,
};

struct sweeper {
	char *const *argv;
	char folder[PATH_MAX];
	struct assignments assignments;
	uint64_t repeats;
	bool as_json;
	/* The first row asks for no frequency, so that every CPU runs at its own top. */
	uint32_t top_khz;
	struct sweep sweep;
};

static const char help[] =
	"usage: perfvar governor sweep [OPTION]... -- COMMAND [ARGUMENT]...\n\n"
	"Measures the idle power, and then runs COMMAND at each frequency and under each\n"
	"policy, in turns. Prints the time and energy of each against the top frequency,\n"
	"with intervals. COMMAND's output goes to standard error.\n\n"
	"  -o, --output DIR     where the runs are kept (default: a new folder)\n"
	"      --repeat N       runs of each (default: 5)\n"
	"      --set KEY=VALUE  for every policy that has that tunable\n"
	"      --json           print the same as JSON\n\n"
	"Example: perfvar governor sweep --set slowdown=3 -- ./solver\n";

static void label_row(const struct sweep_row *row, char label[LABEL_SIZE])
{
	if (row->config.settings.fixed.freq)
		snprintf(label, LABEL_SIZE, "fixed-%" PRIu64, row->config.settings.fixed.freq);
	else
		snprintf(label, LABEL_SIZE, "%s",
			 row->config.policy == &governor_fixed ? "top" : row->config.policy->name);
}

static _Noreturn void record_in_child(char *const *argv, const struct governor_config *config,
				      const char *folder)
{
	struct record_request request = { .argv = argv, .folder = folder, .warn = cli_warn };
	struct record_result result = { 0 };
	struct error error;

	sampler_default_settings(&request.settings);
	request.settings.governor = config;
	request.settings.rows.no_noise = true;
	dup2(STDERR_FILENO, STDOUT_FILENO);

	if (events_parse(&request.settings.events, "task-clock", &error) ||
	    record(&request, &result, &error)) {
		cli_message("%s", error.text);
		_exit(result.stage == RECORD_NOT_SET_UP ? EXIT_REFUSED : EXIT_FAILURE);
	}
	if (result.wait_status)
		cli_message("%s failed, so its runs cannot be compared", argv[0]);
	_exit(result.wait_status ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* Returns an exit status. On success the caller frees @run. */
static int measure(const struct sweeper *sweeper, char *const *argv,
		   const struct governor_config *config, const char *name, struct run *run)
{
	static char folder[2 * PATH_MAX];
	struct error error;
	int status;
	pid_t child;

	snprintf(folder, sizeof(folder), "%s/%s", sweeper->folder, name);
	if (isatty(STDERR_FILENO))
		cli_message("measuring %s", name);

	/* Recording takes over a process's signals and children. */
	child = fork();
	if (!child)
		record_in_child(argv, config, folder);
	if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
		return EXIT_FAILURE;
	if (WEXITSTATUS(status))
		return WEXITSTATUS(status);

	if (!run_load(run, folder, &error))
		return EXIT_SUCCESS;
	cli_message("%s", error.text);
	run_free(run);
	return EXIT_FAILURE;
}

static bool measure_idle(struct sweeper *sweeper)
{
	static char *const sleep_argv[] = { "sleep", IDLE_SECONDS, NULL };
	struct run run;

	if (measure(sweeper, sleep_argv, NULL, "idle", &run))
		return false;
	sweeper->sweep.idle_w = run.energy_total.known ? run.energy_total.watts : NAN;
	if (!run.energy_total.known)
		cli_message(
			"energy cannot be read, so only times are compared; see perfvar doctor");
	run_free(&run);
	return true;
}

/*
 * Every other round goes backwards, so that a machine that drifts favours no row. A policy that the
 * machine cannot run is left out.
 */
static bool measure_rows(struct sweeper *sweeper, uint64_t repeat)
{
	size_t count = sweeper->sweep.rows.count;

	for (size_t i = 0; i < count; i++) {
		struct sweep_row *row = &sweeper->sweep.rows.items[repeat % 2 ? count - 1 - i : i];
		char label[LABEL_SIZE], name[2 * LABEL_SIZE];
		struct run run;
		int status;

		if (row->repeats < repeat)
			continue;

		label_row(row, label);
		snprintf(name, sizeof(name), "%s.%" PRIu64, label, repeat + 1);
		status = measure(sweeper, sweeper->argv, &row->config, name, &run);
		if (status == EXIT_REFUSED && row->config.policy != &governor_fixed)
			continue;
		if (status)
			return false;
		sweep_add_run(&sweeper->sweep, row, &run);
		run_free(&run);
	}
	return true;
}

static struct governor_config configure(const struct sweeper *sweeper,
					const struct governor_policy *policy)
{
	struct governor_config config;
	struct error error;

	governor_default_config(&config);
	config.policy = policy;
	array_for_each(word, &sweeper->assignments.words)
		if (policy_takes(policy, *word) && policy_set(&config, *word, &error))
			cli_wrong_usage("%s", error.text);
	if (policy_check(&config, &error))
		cli_wrong_usage("%s", error.text);
	return config;
}

static void add_row(struct sweeper *sweeper, const struct governor_policy *policy, uint32_t khz)
{
	struct sweep_row *row = cli_need(array_push(&sweeper->sweep.rows));

	row->config = configure(sweeper, policy);
	row->config.settings.fixed.freq = khz;
}

static bool plan_rows(struct sweeper *sweeper)
{
	struct cpufreq_groups list = { 0 };
	struct governor_states states = { 0 };
	struct cpu_set cpus;

	if (!cpu_set_get_affinity(&cpus, 0) && !cpufreq_list(&list, &cpus))
		cpufreq_offered_by_all(&list, &states);
	free(list.groups.items);

	for (size_t i = 0; i < states.count; i++)
		add_row(sweeper, &governor_fixed, i ? states.khz[i] : 0);
	for (size_t i = 0; i < GOVERNOR_NR_POLICIES; i++)
		if (governor_policies[i] != &governor_fixed)
			add_row(sweeper, governor_policies[i], 0);
	sweeper->top_khz = governor_fastest(&states);

	if (!states.count)
		cli_message("no cpufreq driver manages the job's CPUs; see perfvar doctor");
	return states.count;
}

static void add_assignment(struct sweeper *sweeper, const char *word)
{
	for (size_t i = 0; i < GOVERNOR_NR_POLICIES; i++) {
		if (governor_policies[i] != &governor_fixed &&
		    policy_takes(governor_policies[i], word)) {
			assignments_add(&sweeper->assignments, word);
			return;
		}
	}
	cli_wrong_usage("'%s' is not KEY=VALUE with a tunable that a sweep can set", word);
}

static void parse_options(struct sweeper *sweeper, int argc, char **argv)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "repeat", required_argument, NULL, OPTION_REPEAT },
		{ "set", required_argument, NULL, OPTION_SET },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	time_t now = time(NULL);
	int option;

	strftime(sweeper->folder, sizeof(sweeper->folder), "perfvar-sweep-%Y%m%d-%H%M%S",
		 localtime(&now));
	while ((option = cli_next_option_old(argc, argv, "+:o:h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		}
		if (option == 'o')
			snprintf(sweeper->folder, sizeof(sweeper->folder), "%s", cli_path("-o"));
		if (option == OPTION_REPEAT)
			sweeper->repeats = cli_number("--repeat", 1, SWEEP_MAX_REPEATS);
		if (option == OPTION_SET)
			add_assignment(sweeper, optarg);
		sweeper->as_json |= option == OPTION_JSON;
	}
	if (optind == argc)
		cli_wrong_usage("no command to run; give one after --");
	sweeper->argv = argv + optind;
}

int governor_sweep_main(int argc, char **argv)
{
	struct sweeper sweeper = { .repeats = DEFAULT_REPEATS };
	bool is_good;

	parse_options(&sweeper, argc, argv);
	limits_restore_all(cli_warn);
	is_good = plan_rows(&sweeper) && measure_idle(&sweeper);
	for (uint64_t repeat = 0; is_good && repeat < sweeper.repeats; repeat++)
		is_good = measure_rows(&sweeper, repeat);

	if (is_good) {
		sweeper.sweep.rows.items->config.settings.fixed.freq = sweeper.top_khz;
		sweep_compare(&sweeper.sweep);
		sweeper.sweep.budget =
			(double)configure(&sweeper, &governor_budget).settings.budget.slowdown /
			GOVERNOR_ONE / 100;
		(sweeper.as_json ? sweep_print_json : sweep_print_text)(&sweeper.sweep);
		cli_message("the runs are in %s", sweeper.folder);
	}
	free(sweeper.sweep.rows.items);
	free(sweeper.assignments.words.items);
	return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
