// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar sim plot and scorsa-plot: the options that choose a schedule and name its figures. */

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli.h"
#include "sim.h"
#include "sim/formats/chart.h"

enum {
	OPTION_FROM = OPTION_WITHOUT_LETTER,
	OPTION_UNTIL,
};

struct plot_request {
	/* A folder that perfvar sim run wrote, or null to read scorsa's files. */
	const char *results;
	struct scorsa_files scorsa;
	struct chart_output output;
};

static const struct cli_option options[] = {
	{ 'o', "output", "PATH",
	  "another folder for the figures, or one file that ends in .png, .svg, .pdf or .eps" },
	{ OPTION_FROM, "from", "SECONDS", "start the plot at this simulated time" },
	{ OPTION_UNTIL, "until", "SECONDS", "end the plot at this simulated time" },
	{ 'c', "config", "FILE", "in place of DIR: the configuration that was simulated" },
	{ 'w', "workload", "FILE", "in place of DIR: the workload that was simulated" },
	{ 's', "schedule", "FILE", "in place of DIR: the schedule.json of scorsa-sched" },
	{ 't', "stats", "FILE", "in place of DIR: the stats.json of scorsa-sched" },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar sim plot [OPTION]... DIR\n"
		    "       scorsa-plot -c CONFIG -w WORKLOAD -s SCHEDULE -t STATS [OPTION]...",
	.description =
		"Draws which sockets each job held, above the utilization, the queue, the\n"
		"fragmentation and the power. DIR is a folder that perfvar sim run -o wrote, and\n"
		"gets plot.png, plot.svg and plot.pdf. scorsa's four files give plot.pdf in this\n"
		"folder. The data and the gnuplot script are kept in plot-data.",
	.options = options,
	.example = "perfvar sim plot results -o first-day.png --until 86400",
};

/* @path names one figure if it has the suffix of a format, and otherwise a folder. */
static void name_figures(struct chart_output *output, const char *path)
{
	static const char *const suffixes[] = { ".png", ".svg", ".pdf", ".eps" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (text_ends_with(path, suffixes[i])) {
			snprintf(output->stem, sizeof(output->stem), "%.*s",
				 (int)(strlen(path) - strlen(suffixes[i])), path);
			output->formats = suffixes[i] + 1;
			return;
		}
	}
	snprintf(output->stem, sizeof(output->stem), "%s/" CHART_NAME, path);
	output->formats = "png svg pdf";
}

static void parse_options(struct plot_request *request, struct chart *chart, int argc, char **argv)
{
	static const char letters[] = "cwst";
	struct scorsa_files *files = &request->scorsa;
	const char **paths[] = { &files->config, &files->workload, &files->schedule,
				 &files->stats };
	const char *output = NULL;
	int option, nr_files = 0;

	chart->from_s = NAN;
	chart->until_s = NAN;
	while ((option = cli_next_option(argc, argv, &usage)) != -1) {
		if (option == 'o')
			output = cli_path("-o");
		else if (option == OPTION_FROM)
			chart->from_s = cli_real("--from", -TICKS_MAX_S, TICKS_MAX_S);
		else if (option == OPTION_UNTIL)
			chart->until_s = cli_real("--until", 0, TICKS_MAX_S);
		else
			*paths[strchr(letters, option) - letters] = optarg;
	}
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		nr_files += !!*paths[i];
	request->results = argv[optind];
	if (request->results ? nr_files || argc - optind > 1 : nr_files < (int)ARRAY_SIZE(paths))
		cli_wrong_usage("give either one folder of results, or all of -c, -w, -s and -t");
	name_figures(&request->output, output ?: request->results ?: CHART_NAME ".pdf");
	/* scorsa-plot prints nothing. */
	request->output.paths = request->results ? stdout : NULL;
}

int sim_plot_main(int argc, char **argv)
{
	struct chart *chart = cli_need(calloc(1, sizeof(*chart)));
	struct plot_request request = { 0 };
	struct notes *notes = notes_new();
	struct error error;
	int err;

	parse_options(&request, chart, argc, argv);
	if (request.results)
		err = chart_read_results(chart, request.results, &error);
	else
		err = chart_read_scorsa(chart, &request.scorsa, notes, &error);
	cli_warn_of_notes(notes);
	err = err ?: chart_plot(chart, &request.output, &error);
	notes_free(notes);
	free(chart);
	return sim_exit_status(err, &error);
}
