// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar report */

#include <stdlib.h>

#include "cli.h"
#include "report.h"

enum {
	OPTION_JSON = 256,
	OPTION_ALL,
	OPTION_HTML,
	OPTION_FIGURES,
};

struct report_request {
	const char *html, *figures;
	bool as_json, all;
};

static const char help[] =
	"usage: perfvar report [OPTION]... DIR\n\n"
	"Summarises a run folder: why calls were slow, each thread's counters, energy,\n"
	"each region's distribution, and what could not be measured.\n\n"
	"      --all          list every thread and region, not only the largest\n"
	"      --json         print everything as JSON\n"
	"      --html FILE    write a page with figures, which needs no network\n"
	"      --figures DIR  save those as PNG, SVG, PDF and EPS, with data and scripts\n\n"
	"Example: perfvar report first --html first.html\n";

static int report(struct run *run, const struct report_request *request, struct error *error)
{
	struct diagnosis diagnosis = { 0 };
	bool draws = request->html || request->figures;
	int err = run_judge_timing(run) || diagnosis_make(&diagnosis, run) ?
			  error_no_memory(error) :
			  0;

	cli_warn_of_notes(run->damage);
	if (!err && draws)
		err = report_write_html(run, &diagnosis, request->html, request->figures, error);
	if (!err && request->as_json)
		cli_print_json(report_to_json(run, &diagnosis));
	else if (!err && !draws)
		report_print_text(run, &diagnosis, request->all);
	diagnosis_free(&diagnosis);
	return err;
}

int report_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "all", no_argument, NULL, OPTION_ALL },
		{ "html", required_argument, NULL, OPTION_HTML },
		{ "figures", required_argument, NULL, OPTION_FIGURES },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct report_request request = { 0 };
	struct error error;
	struct run run;
	int option, err;

	while ((option = cli_next_option(argc, argv, ":h", options)) != -1) {
		if (option == 'h')
			cli_help(help);
		if (option == OPTION_HTML)
			request.html = cli_path("--html");
		if (option == OPTION_FIGURES)
			request.figures = cli_path("--figures");
		request.as_json |= option == OPTION_JSON;
		request.all |= option == OPTION_ALL;
	}
	if (argc - optind != 1)
		cli_wrong_usage("give one run folder, as made by perfvar run");

	err = run_load(&run, argv[optind], &error) ?: report(&run, &request, &error);
	if (err)
		cli_message("%s", error.text);
	run_free(&run);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
