// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar report */

#include <stdlib.h>

#include "cli.h"
#include "report.h"

enum {
	OPTION_JSON = 256,
	OPTION_ALL
};

static const char help[] =
	"usage: perfvar report [OPTION]... DIR\n\n"
	"Summarises a run folder: time, each thread's counters, energy, each region's\n"
	"distribution, and what could not be measured.\n\n"
	"      --all   list every thread and region, not only the largest\n"
	"      --json  print everything as JSON\n\n"
	"Example: perfvar report first --json | jq .regions\n";

static void report(const struct run *run, bool as_json, bool all)
{
	cli_warn_of_notes(run->damage);
	if (as_json)
		cli_print_json(report_to_json(run));
	else
		report_print_text(run, all);
}

int report_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "all", no_argument, NULL, OPTION_ALL },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int option, err;
	bool as_json = false, all = false;
	struct error error;
	struct run run;

	while ((option = cli_next_option(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		as_json |= option == OPTION_JSON;
		all |= option == OPTION_ALL;
	}
	if (argc - optind != 1)
		cli_wrong_usage("give one run folder, as made by perfvar run");

	err = run_load(&run, argv[optind], &error);
	if (!err && run_judge_timing(&run))
		err = error_no_memory(&error);
	if (err)
		cli_message("%s", error.text);
	else
		report(&run, as_json, all);
	run_free(&run);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
