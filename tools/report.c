// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar report */

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "cli.h"
#include "report/sections/report.h"

enum {
	OPTION_JSON = 256,
	OPTION_ALL,
	OPTION_HTML,
	OPTION_FIGURES,
};

struct report_request {
	const char *html, *figures;
	bool as_json, all;
	json_t *reports;
};

static const char help[] =
	"usage: perfvar report [OPTION]... DIR...\n\n"
	"Summarises a run folder: why calls were slow, each thread's counters, energy,\n"
	"each region's distribution, and what could not be measured. Several folders are\n"
	"reported one after the other, and in JSON as a list.\n\n"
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
		json_array_append_new(request->reports, report_to_json(run, &diagnosis));
	else if (!err && !draws)
		report_print_text(run, &diagnosis, request->all);
	diagnosis_free(&diagnosis);
	return err;
}

static bool report_folder(const char *path, const struct report_request *request)
{
	struct error error;
	struct run run;
	int err = run_load(&run, path, &error) ?: report(&run, request, &error);

	if (err)
		cli_message("%s", error.text);
	run_free(&run);
	return !err;
}

/* A folder that cannot be read does not keep the others from being reported. */
static int report_folders(char *const *paths, int count, struct report_request *request)
{
	bool is_done = true;

	request->reports = cli_need(json_array());
	for (int i = 0; i < count; i++) {
		if (count > 1 && !request->as_json) {
			char *path = cli_need(text_escape_dup(paths[i]));

			printf("%s==> %s <==\n", i ? "\n" : "", path);
			free(path);
			fflush(stdout);
		}
		if (!report_folder(paths[i], request))
			is_done = false;
		else if (count > 1)
			json_put(json_array_get(request->reports,
						json_array_size(request->reports) - 1),
				 "folder", json_text(paths[i]));
	}
	if (json_array_size(request->reports))
		cli_print_json(json_incref(count > 1 ? request->reports :
						       json_array_get(request->reports, 0)));
	json_decref(request->reports);
	return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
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
	int option;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h')
			cli_help_old(help);
		if (option == OPTION_HTML)
			request.html = cli_path("--html");
		if (option == OPTION_FIGURES)
			request.figures = cli_path("--figures");
		request.as_json |= option == OPTION_JSON;
		request.all |= option == OPTION_ALL;
	}
	if (optind == argc)
		cli_wrong_usage("give one run folder or more, as made by perfvar run");
	if (argc - optind > 1 && (request.html || request.figures))
		cli_wrong_usage(
			"--html and --figures take one run folder, and %d were given; name the one that you want",
			argc - optind);
	return report_folders(argv + optind, argc - optind, &request);
}
