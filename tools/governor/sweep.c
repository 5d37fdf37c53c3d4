// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar governor sweep, which compares all frequencies and policies. */

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"
#include "dvfs/freq_cap.h"
#include "governor.h"
#include "tuning/sweep_output.h"
#include "tuning/sweep_runner.h"

#define DEFAULT_REPEATS 5

enum {
	OPTION_REPEAT = OPTION_WITHOUT_LETTER,
};

static const struct cli_option options[] = {
	{ 'o', "output", "DIR", "keep the runs in this folder (default: a new one)" },
	{ OPTION_REPEAT, "repeat", "N",
	  "the number of runs for each frequency and policy "
	  "(default: " OPTION_TEXT(DEFAULT_REPEATS) ")" },
	{ .group = governor_tunable_options },
	{ .group = governor_json_options },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar governor sweep [OPTION]... -- COMMAND [ARGUMENT]...",
	.description =
		"Measures the idle power, and then runs COMMAND at each frequency and under each\n"
		"policy, in rounds. Prints how the time and energy of each differ from those at\n"
		"the top frequency, with confidence intervals. A tunable applies to every policy\n"
		"that has it. COMMAND's output goes to standard error.",
	.options = options,
	.example = "perfvar governor sweep --set slowdown=3 -- ./solver",
	.wraps_command = true,
};

static void announce(const char *name)
{
	if (isatty(STDERR_FILENO))
		cli_message("measuring %s", name);
}

static void parse_options(struct sweep_request *request, struct governor_options *shared, int argc,
			  char **argv)
{
	struct error error;
	int key;

	while ((key = cli_next_option(argc, argv, &usage)) != -1) {
		if (key == 'o')
			request->folder = cli_path("-o");
		else if (key == OPTION_REPEAT)
			request->repeats = cli_number("--repeat", 1, SWEEP_MAX_REPEATS);
		else if (key == GOVERNOR_OPTION_SET && !sweep_takes_setting(optarg))
			cli_wrong_usage("'%s' is not KEY=VALUE with a tunable that a sweep can set",
					optarg);
		else
			governor_take_option(shared, key);
	}
	if (optind == argc)
		cli_wrong_usage("no command to run; give one after --");

	request->argv = argv + optind;
	request->settings = shared->assignments.words.items;
	request->nr_settings = shared->assignments.words.count;
	if (sweep_check_settings(request, &error))
		cli_wrong_usage("%s", error.text);
}

int governor_sweep_main(int argc, char **argv)
{
	char new_folder[64];
	struct sweep_request request = {
		.folder = new_folder,
		.repeats = DEFAULT_REPEATS,
		.warn = cli_warn,
		.announce = announce,
	};
	struct governor_options shared = { 0 };
	struct sweep sweep = { 0 };
	time_t now = time(NULL);
	struct error error;
	int err;

	strftime(new_folder, sizeof(new_folder), "perfvar-sweep-%Y%m%d-%H%M%S", localtime(&now));
	parse_options(&request, &shared, argc, argv);

	/* A limit that a killed job has left would hide the frequencies above it. */
	freq_cap_restore_all(cli_warn);
	err = sweep_measure(&sweep, &request, &error);
	if (!err) {
		if (shared.as_json)
			cli_print_json(sweep_to_json(&sweep));
		else
			sweep_print(&sweep, stdout);
		cli_message("the runs are in %s", request.folder);
	}
	free(sweep.rows.items);
	free(shared.assignments.words.items);
	return err ? cli_fail(&error) : EXIT_SUCCESS;
}
