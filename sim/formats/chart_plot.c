// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar sim plot, and scorsa-plot */

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "cli.h"
#include "report/render/plot.h"
#include "sim/formats/chart.h"
#include "sim/sim.h"

#define NAME "plot"
#define DATA_SUFFIX "-data"

enum {
	OPTION_FROM = 256,
	OPTION_UNTIL,
};

struct plot_request {
	const char *results;
	struct scorsa_files scorsa;
	/* Less the format's suffix. */
	char stem[PATH_MAX];
	const char *formats;
};

static void add_line(struct plot_panel *panel, const char *title, const struct chart *chart,
		     unsigned int series, double scale)
{
	double unit_s = plot_time_unit(NS_PER_S * (chart->until_s - chart->from_s)).ns / NS_PER_S;
	double bin_s = (chart->until_s - chart->from_s) / CHART_WIDTH;
	struct plot_series *line;

	if (!chart->has[series])
		return;
	line = plot_add_series(panel, title, PLOT_THIN_LINE, plot_color(panel->series.count));
	for (int x = 0; x < CHART_WIDTH; x++)
		plot_add_point(line, (chart->from_s + (x + 0.5) * bin_s) / unit_s,
			       scale * chart->series[series][x]);
}

static void add_power(struct plot *plot, const struct chart *chart)
{
	bool is_large = chart->nr_sockets > 10000;
	struct plot_panel *panel = plot_add_panel(plot, "power (%s)", is_large ? "MW" : "kW");
	double scale = is_large ? 1e-6 : 1e-3;
	struct plot_series *cap;

	add_line(panel, "modelled", chart, CHART_POWER, scale);
	if (!chart->cap_w)
		return;
	cap = plot_add_series(panel, "cap", PLOT_LINE, plot_color(1));
	plot_add_point(cap, plot->x_min, scale * chart->cap_w);
	plot_add_point(cap, plot->x_max, scale * chart->cap_w);
}

static void add_panels(struct plot *plot, const struct chart *chart, const void *rgb)
{
	struct plot_panel *panel = plot_add_panel(plot, "socket");
	bool is_scorsas = !chart->has[CHART_POWER];

	panel->weight = 3.5;
	panel->y_min = chart->first_socket;
	panel->y_max = chart->end_socket;
	panel->rgb = rgb;
	panel->width = CHART_WIDTH;
	panel->height = CHART_HEIGHT;

	add_line(plot_add_panel(plot, "sockets (%%)"), "busy", chart, CHART_BUSY,
		 100.0 / chart->nr_sockets);
	panel = plot_add_panel(plot, "jobs");
	add_line(panel, "queued", chart, CHART_QUEUED, 1);
	add_line(panel, "submitted", chart, CHART_SUBMITTED, 1);
	panel = plot_add_panel(plot, is_scorsas ? "statistics" : "fragmentation");
	for (unsigned int i = 0; i < NR_MEASURES; i++)
		if (is_scorsas || i == MEASURE_FRAG || i >= NR_SCORSA_MEASURES)
			add_line(panel, measure_names[i], chart, i, 1);
	if (!is_scorsas)
		add_power(plot, chart);
}

/* gnuplot draws beside its data, so an earlier figure stays until the new one is whole. */
static int move_figures(const struct plot_request *request, const char *folder, struct error *error)
{
	char from[2 * PATH_MAX], to[2 * PATH_MAX], *rest = strdupa(request->formats), *format;

	while ((format = strsep(&rest, " "))) {
		snprintf(from, sizeof(from), "%s/" NAME ".%s", folder, format);
		snprintf(to, sizeof(to), "%s.%s", request->stem, format);
		if (rename(from, to))
			return error_set(error, -errno, "cannot write %s: %s", to, strerror(errno));
		if (request->results)
			puts(to);
	}
	return 0;
}

static int draw(const struct plot_request *request, const struct chart *chart, struct error *error)
{
	struct plot_unit unit = plot_time_unit(NS_PER_S * (chart->until_s - chart->from_s));
	void *rgb = cli_need(malloc(3UL * CHART_WIDTH * CHART_HEIGHT));
	char folder[PATH_MAX + sizeof(DATA_SUFFIX)], title[128], x_label[32];
	struct plot plot = {
		.folder = folder,
		.name = NAME,
		.formats = request->formats,
		.title = title,
		.x_label = x_label,
		.width = CHART_WIDTH + 200,
		.height = 1100,
		.x_min = chart->from_s * NS_PER_S / unit.ns,
		.x_max = chart->until_s * NS_PER_S / unit.ns,
	};
	int err;

	snprintf(x_label, sizeof(x_label), "time (%s)", unit.name);
	snprintf(folder, sizeof(folder), "%s" DATA_SUFFIX, request->stem);
	snprintf(title, sizeof(title), "%zu jobs on %u sockets%s%s", chart->nr_jobs,
		 chart->nr_sockets, *chart->policy ? ", " : "", chart->policy);
	chart_pixels(chart, rgb);
	add_panels(&plot, chart, rgb);
	err = plot_draw(&plot, error) ?: move_figures(request, folder, error);
	free(rgb);
	return err;
}

static void name_figures(struct plot_request *request, const char *output)
{
	static const char *const suffixes[] = { ".png", ".svg", ".pdf", ".eps" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (text_ends_with(output, suffixes[i])) {
			snprintf(request->stem, sizeof(request->stem), "%.*s",
				 (int)(strlen(output) - strlen(suffixes[i])), output);
			request->formats = suffixes[i] + 1;
			return;
		}
	}
	snprintf(request->stem, sizeof(request->stem), "%s/" NAME, output);
	request->formats = "png svg pdf";
}

static _Noreturn void print_help(void)
{
	cli_help_old(
		"usage: perfvar sim plot [OPTION]... DIR\n"
		"       scorsa-plot -c CONFIG -w WORKLOAD -s SCHEDULE -t STATS [OPTION]...\n\n"
		"Draws which sockets each job held, above utilization, queue, fragmentation and\n"
		"power. DIR is from perfvar sim run -o, and gets plot.png, plot.svg and plot.pdf.\n"
		"scorsa's four files give plot.pdf here. plot-data keeps the data and the script.\n\n"
		"  -o PATH          another folder, or one file ending in .png, .svg, .pdf or .eps\n"
		"  --from SECONDS   draw only from this time\n"
		"  --until SECONDS  and until this one\n\n"
		"Example: perfvar sim plot results -o first-day.png --until 86400\n");
}

static void parse_options(struct plot_request *request, struct chart *chart, int argc, char **argv)
{
	static const struct option options[] = {
		{ "config", required_argument, NULL, 'c' },
		{ "workload", required_argument, NULL, 'w' },
		{ "schedule", required_argument, NULL, 's' },
		{ "stats", required_argument, NULL, 't' },
		{ "output", required_argument, NULL, 'o' },
		{ "from", required_argument, NULL, OPTION_FROM },
		{ "until", required_argument, NULL, OPTION_UNTIL },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	static const char letters[] = "cwst";
	struct scorsa_files *files = &request->scorsa;
	const char **paths[] = { &files->config, &files->workload, &files->schedule,
				 &files->stats };
	const char *output = NULL;
	int option, nr_files = 0;

	chart->from_s = NAN;
	chart->until_s = NAN;
	while ((option = cli_next_option_old(argc, argv, ":c:w:s:t:o:h", options)) != -1) {
		if (option == 'h')
			print_help();
		else if (option == 'o')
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
	name_figures(request, output ?: request->results ?: NAME ".pdf");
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
	err = err ?: draw(&request, chart, &error);
	if (err)
		cli_message("%s", error.text);
	notes_free(notes);
	free(chart);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
