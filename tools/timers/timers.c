// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar timers, which compares the timers of this machine. */

#include <stdlib.h>

#include "cli.h"
#include "timers/survey_output.h"

static const struct cli_usage usage = {
	.synopsis = "perfvar timers [--json]",
	.description =
		"Measures each timer's cost, resolution, error, jitter and skew between CPUs, and\n"
		"recommends one for perfvar run --timer.",
	.options = cli_json_options,
	.example = "perfvar timers",
};

int timers_main(int argc, char **argv)
{
	bool as_json = cli_only_json(argc, argv, &usage);
	struct timer_survey survey;
	struct error error;

	if (survey_timers(&survey, &error)) {
		cli_warn(error.text);
		return EXIT_FAILURE;
	}
	if (as_json)
		cli_print_json(survey_to_json(&survey));
	else
		survey_print(stdout, &survey);
	return EXIT_SUCCESS;
}
