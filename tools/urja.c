// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The program urja, which parses its words as the original does. Under another name it is the
 * monitor.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "compat/urja/launch.h"
#include "compat/urja/monitor.h"
#include "compat/urja/session.h"
#include "compat/urja/settings.h"

static const struct cli_usage usage = {
	.synopsis = "urja [MODE] [--] COMMAND [ARGUMENT]...",
	.description = "Logs each thread's counters and the machine's energy while COMMAND runs.",
	.remarks =
		"  stdio    lines on standard output\n"
		"  file     lines at the end of URJA_LOG_FILE (default: " URJA_DEFAULT_LOG_FILE
		")\n"
		"  csv      URJA_CSV_PAPI_FILE and URJA_CSV_ENERGY_FILE (default: new files here)\n"
		"  naive, trident, fsllcm\n"
		"           scale the frequency, with tunables such as URJA_NAIVE_THRESHOLD\n\n"
		"The default mode is URJA_LOGGER, or else csv. Other variables, and their defaults:\n\n"
		"  URJA_PAPI_EVENTS     " URJA_DEFAULT_EVENTS "\n"
		"  URJA_INTERVAL_MS     " OPTION_TEXT(
			URJA_DEFAULT_INTERVAL_MS) "\n"
						  "  URJA_ENERGY_BACKEND  sysfs; or shell, which runs URJA_RAPL_SCRIPT",
	.example = "URJA_PAPI_EVENTS=perf::TASK-CLOCK urja stdio -- xz -k -T4 data",
};

/* The original urja exits with 1 for a wrong usage, where perfvar's commands exit with 2. */
static _Noreturn void wrong_usage(const char *problem, const char *word)
{
	cli_message("%s%s; the modes are " URJA_MODE_NAMES, problem, word);
	fprintf(stderr, "usage: %s\n", usage.synopsis);
	exit(EXIT_FAILURE);
}

/* Sets URJA_LOGGER to the mode, and returns the words of the command. */
static char **choose_mode(char **words)
{
	const char *mode = urja_variable("URJA_LOGGER") ?: "csv";

	if (*words && (!strcmp(*words, "--help") || !strcmp(*words, "-h")))
		cli_help(&usage);
	if (*words && urja_find_mode(*words) != URJA_NR_MODES)
		mode = *words++;
	if (*words && !strcmp(*words, "--"))
		words++;
	else if (*words && **words == '-')
		wrong_usage("unknown option ", *words);

	if (!*words)
		wrong_usage("no command to run", "");
	if (urja_find_mode(mode) == URJA_NR_MODES)
		wrong_usage("unknown mode in URJA_LOGGER=", mode);
	setenv("URJA_LOGGER", mode, true);
	return words;
}

int main(int argc, char **argv)
{
	struct urja_outcome outcome;
	struct error error;
	int err;

	if (argc && !strcmp(argv[0], SESSION_MONITOR_NAME))
		return urja_monitor_main(argc, argv);

	cli_set_name("urja");
	err = urja_launch(choose_mode(argv + (argc > 0)), &outcome, &error);
	if (!err)
		return cli_end_as_command(outcome.wait_status);

	cli_message("%s", error.text);
	return outcome.exec_failed ? cli_status_of_failed_exec(err) : EXIT_FAILURE;
}
