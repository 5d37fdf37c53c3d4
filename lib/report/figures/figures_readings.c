// SPDX-License-Identifier: GPL-2.0-or-later
/* What the sampler has read, on one time axis. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/visit.h"
#include "cli.h"
#include "report/figures/figures.h"

#define BINS 400
/* Of each kind of reading. */
#define MAX_TRACKS 6
#define NR_KINDS (READING_METRIC + 1)

struct track {
	const char *name, *unit;
	/* Their ratio is a bin's value, though a counter's is over the bin's whole time. */
	double sums[BINS], weights[BINS];
};

struct tracks {
	struct reading_visitor visitor;
	double bin_ns;
	struct track all[NR_KINDS][MAX_TRACKS];
	bool has_more;
};

struct plot figure_over_run(const struct run *run, double span_ns, char label[32])
{
	struct plot_unit unit = plot_time_unit(span_ns);

	snprintf(label, 32, "time in the %s (%s)", run->tacvar_ranks ? "regions" : "run",
		 unit.name);
	return (struct plot){
		.x_label = label, .width = HTML_WIDTH, .x_max = span_ns / unit.ns, .key_length = 22
	};
}

static struct track *find_track(struct tracks *tracks, enum reading_kind kind, const char *name)
{
	for (struct track *track = tracks->all[kind]; track < tracks->all[kind] + MAX_TRACKS;
	     track++)
		if (!track->name || !strcmp(track->name, name))
			return track;
	return NULL;
}

static int take(struct reading_visitor *visitor, const struct reading *reading)
{
	struct tracks *tracks = container_of(visitor, struct tracks, visitor);
	double from = (double)reading->begin_ns / tracks->bin_ns,
	       to = (double)reading->end_ns / tracks->bin_ns;
	struct track *track = find_track(tracks, reading->kind, reading->name);
	double value = reading->value;

	tracks->has_more |= !track;
	if (reading->kind == READING_METRIC) {
		from = floor(fmin(to, BINS - 1));
		to = from + 1;
	}
	if (!track || reading->tid || to <= from || from >= BINS)
		return 0;
	if (reading->kind == READING_COUNTER || reading->kind == READING_ENERGY_UJ)
		value /= (to - from) * tracks->bin_ns;
	track->name = reading->name;
	track->unit = reading->unit;
	for (int bin = (int)fmax(from, 0); bin < to && bin < BINS; bin++) {
		double cover = fmin(to, bin + 1) - fmax(from, bin);

		track->sums[bin] += value * cover;
		track->weights[bin] = reading->kind == READING_COUNTER ?
					      1 :
					      track->weights[bin] + cover;
	}
	return 0;
}

static void add_line(const struct plot *plot, struct plot_panel *panel, const struct track *track,
		     double scale)
{
	struct plot_series *line = plot_add_series(panel, track->name, PLOT_LINE,
						   plot_color(panel->series.count));

	for (int bin = 0; bin < BINS; bin++)
		if (track->weights[bin] > 0)
			plot_add_point(line, (bin + 0.5) / BINS * plot->x_max,
				       scale * track->sums[bin] / track->weights[bin]);
}

/* The prefix that keeps the highest of a counter's rates below a thousand. */
static void add_counter(struct plot *plot, const struct run *run, const struct track *track)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P" };
	double scale = NS_PER_S, most = 0;
	size_t prefix = 0;

	for (size_t i = 0; i < run->nr_events; i++) {
		if (run->events[i].is_time && !strcmp(run->events[i].name, track->name)) {
			add_line(plot, plot_add_panel(plot, "CPUs"), track, 1);
			return;
		}
	}
	for (int bin = 0; bin < BINS; bin++)
		most = fmax(most, track->sums[bin]);
	for (; most * scale >= 1000 && prefix + 1 < ARRAY_SIZE(prefixes); prefix++)
		scale /= 1000;
	add_line(plot, plot_add_panel(plot, "%s/s", prefix ? prefixes[prefix] : "1"), track, scale);
}

/* Without a governor's record it is the job's cycles over its CPU time. */
static void derive_frequency(struct tracks *tracks)
{
	const struct track *cycles = find_track(tracks, READING_COUNTER, "cycles");
	const struct track *time = find_track(tracks, READING_COUNTER, "task-clock");
	struct track *frequency = tracks->all[READING_FREQUENCY_KHZ];

	if (frequency->name || !cycles || !cycles->name || !time || !time->name)
		return;
	frequency->name = "frequency";
	for (int bin = 0; bin < BINS; bin++) {
		frequency->sums[bin] = cycles->sums[bin] * NS_PER_MS;
		frequency->weights[bin] = time->sums[bin];
	}
}

static void add_panels(struct plot *plot, const struct run *run, struct tracks *tracks)
{
	struct plot_panel *power = NULL;

	derive_frequency(tracks);
	for (int kind = 0; kind < NR_KINDS; kind++) {
		const struct track *end = tracks->all[kind] + MAX_TRACKS;

		for (const struct track *track = tracks->all[kind]; track < end && track->name;
		     track++) {
			if (kind == READING_COUNTER) {
				add_counter(plot, run, track);
			} else if (kind == READING_ENERGY_UJ) {
				power = power ?: plot_add_panel(plot, "W");
				power->weight += 0.15;
				add_line(plot, power, track, NS_PER_US);
			} else if (kind == READING_FREQUENCY_KHZ) {
				add_line(plot, plot_add_panel(plot, "GHz"), track, 1e-6);
			} else {
				add_line(plot, plot_add_panel(plot, "%s", track->unit), track, 1);
			}
		}
	}
}

void figure_of_readings(struct html *html, struct run *run)
{
	struct tracks *tracks = cli_need(calloc(1, sizeof(*tracks)));
	char label[32], description[256];
	struct plot plot = figure_over_run(run, fmax((double)run->elapsed_ns, 1), label);

	tracks->visitor.take = take;
	tracks->bin_ns = fmax((double)run->elapsed_ns, 1) / BINS;
	array_for_each(writer, &run->writers)
		if (!run->tacvar_ranks && run_visit_readings(run, writer, &tracks->visitor))
			cli_need(NULL);
	add_panels(&plot, run, tracks);
	snprintf(description, sizeof(description), "%s%s%s",
		 run->simulated ? "Simulated readings over the run." : "Readings over the run.",
		 run->writers.count > 1 ?
			 " Counters are the job's sums, and the rest are means over its nodes." :
			 "",
		 tracks->has_more ? " perfvar export has further series." : "");
	free(tracks);
	if (!plot.nr_panels)
		return;

	plot.name = "readings";
	plot.height = 70 + 110 * (int)plot.nr_panels;
	html_element(html, "h2", "Counters, power, frequency and metrics");
	html_figure(html, &plot, description);
}
