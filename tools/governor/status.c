// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar governor status, which shows how each CPU's frequency is controlled. */

#include <stdlib.h>

#include "cli.h"
#include "governor.h"
#include "tuning/status.h"

static const struct cli_usage usage = {
	.synopsis = "perfvar governor status [--json]",
	.description =
		"Shows the driver, the governor and the frequency of each group of CPUs that\n"
		"share a frequency. Under the governor \"perfvar\", it also shows the policy and\n"
		"its tunables.",
	.options = cli_json_options,
	.example = "perfvar governor status",
};

int governor_status_main(int argc, char **argv)
{
	bool as_json = cli_only_json(argc, argv, &usage);
	json_t *status = cli_need(tuning_status_read());

	if (as_json) {
		cli_print_json(status);
	} else {
		tuning_status_print(status, stdout);
		json_decref(status);
	}
	return EXIT_SUCCESS;
}
