// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar report: summarises run folders as text, as JSON or as a page. */

#include <stdlib.h>

#include "base/text.h"
#include "cli.h"
#include "report/report.h"

enum {
	OPTION_JSON = OPTION_WITHOUT_LETTER,
	OPTION_ALL,
	OPTION_HTML,
	OPTION_FIGURES,
};

struct request {
	struct report_settings settings;
	const char *html, *figures;
	bool as_json, has_several;
	/* How many reports have been printed as JSON. */
	size_t nr_printed;
};

static const struct cli_option options[] = {
	{ OPTION_ALL, "all", NULL, "list every thread, metric and region, not only the largest" },
	{ OPTION_JSON, "json", NULL, "print everything as JSON" },
	{ OPTION_HTML, "html", "FILE", "write a page with figures, which needs no network" },
	{ OPTION_FIGURES, "figures", "DIR",
	  "save the figures as PNG, SVG, PDF and EPS, with their data and scripts" },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar report [OPTION]... DIR...",
	.description =
		"Summarises a run folder: why calls were slow, each thread's counters, energy,\n"
		"each region's distribution, and what could not be measured. Several folders are\n"
		"reported one after the other, and in JSON as a list.",
	.options = options,
	.example = "perfvar report first --html first.html",
};

/* @document is null if opening it has failed. */
static int fill(struct document *document, struct summary *summary,
		const struct diagnosis *diagnosis, const struct request *request,
		struct error *error)
{
	if (!document)
		return -EIO;
	report_write(document, summary, diagnosis, &request->settings);
	if (request->has_several)
		document_member(document, "folder", value_text(summary->run.path));
	return document_close(document, error);
}

static int report(struct summary *summary, struct request *request, struct error *error)
{
	bool draws = request->html || request->figures;
	struct diagnosis diagnosis;
	int err = summary_explain_error(summary, diagnosis_make(&diagnosis, summary), error);

	cli_warn_of_notes(summary->run.damage);
	if (!err && draws)
		err = fill(document_open_html(request->html, request->figures,
					      report_title_of_run(&summary->run).text, error),
			   summary, &diagnosis, request, error);
	if (!err && request->as_json && request->has_several)
		fputs(request->nr_printed++ ? ",\n  " : "[\n  ", stdout);
	if (!err && request->as_json)
		err = fill(document_open_json(stdout, request->has_several, error), summary,
			   &diagnosis, request, error);
	else if (!err && !draws)
		err = fill(document_open_text(stdout, error), summary, &diagnosis, request, error);
	diagnosis_free(&diagnosis);
	return err;
}

static bool report_folder(const char *path, struct request *request)
{
	struct summary summary;
	struct error error;
	int err = summary_load(&summary, path, SUMMARY_ALL, &error) ?:
			  report(&summary, request, &error);

	if (err)
		cli_message("%s", error.text);
	summary_free(&summary);
	return !err;
}

/* A folder that cannot be read does not keep the others from being reported. */
static int report_folders(char *const *paths, int count, struct request *request)
{
	bool is_done = true;

	request->has_several = count > 1;
	for (int i = 0; i < count; i++) {
		if (request->has_several && !request->as_json) {
			char *path = cli_need(text_escape_dup(paths[i]));

			printf("%s==> %s <==\n", i ? "\n" : "", path);
			free(path);
			fflush(stdout);
		}
		is_done &= report_folder(paths[i], request);
	}
	if (request->nr_printed)
		puts("\n]");
	return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}

int report_main(int argc, char **argv)
{
	struct request request = { .settings.progress = cli_progress };
	int option;

	while ((option = cli_next_option(argc, argv, &usage)) != -1) {
		if (option == OPTION_HTML)
			request.html = cli_path("--html");
		if (option == OPTION_FIGURES)
			request.figures = cli_path("--figures");
		request.as_json |= option == OPTION_JSON;
		request.settings.lists_all |= option == OPTION_ALL;
	}
	if (optind == argc)
		cli_wrong_usage("give one run folder or more, as made by perfvar run");
	if (argc - optind > 1 && (request.html || request.figures))
		cli_wrong_usage(
			"--html and --figures take one run folder, and %d were given; name the one that you want",
			argc - optind);
	return report_folders(argv + optind, argc - optind, &request);
}
