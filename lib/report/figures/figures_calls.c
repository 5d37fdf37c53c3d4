// SPDX-License-Identifier: GPL-2.0-or-later
/* Draws a region's calls over the run, as dots by cause and as a heat map by thread. */

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "report/figures/figures.h"
#include "report/sections/finding_words.h"

#define MAX_DOTS 2500
#define GRID_WIDTH 480
#define GRID_HEIGHT 120
#define USUAL NR_CAUSES

#define MAP_WIDTH 960
#define MAP_HEIGHT 256
#define MAX_COLUMNS 240
#define MAX_NAMED_ROWS 16

struct drawing {
	struct document *document;
	const struct run *run;
	const struct drawn_region *drawn;
	const struct explanation *explanation;
	double span_ns;
};

static const uint32_t dot_colors[NR_CAUSES + 1] = {
	[PERFVAR_NOISE_IRQ] = 0xe69f00,
	[PERFVAR_NOISE_SOFTIRQ] = 0xb8a900,
	[PERFVAR_NOISE_NMI] = 0x8c564b,
	[PERFVAR_NOISE_PREEMPTED] = 0xd55e00,
	[PERFVAR_NOISE_BLOCKED] = 0x0072b2,
	[PERFVAR_NOISE_PAGE_FAULT] = 0x009e73,
	[PERFVAR_NOISE_MIGRATION] = 0xcc79a7,
	[PERFVAR_NOISE_FREQUENCY] = 0x56b4e9,
	[CAUSE_TIMER_NOISE] = 0x9bcd9b,
	[CAUSE_INSTRUCTIONS] = 0x6a3d9a,
	[CAUSE_CACHE_MISSES] = 0xc2185b,
	[CAUSE_UNEXPLAINED] = 0x444444,
	[USUAL] = 0xb4bcc6,
};

static const struct heat {
	double from;
	uint32_t color;
	const char *title;
} heats[] = {
	{ 0, 0x92b9dc, "below 0.8x" },	  { 0.8, 0xe3e8ee, "typical" },
	{ 1.15, 0xfdd49e, "from 1.15x" }, { 1.5, 0xfc8d59, "from 1.5x" },
	{ 2, 0xd7301f, "from 2x" },	  { 4, 0x67000d, "from 4x" },
};

static double drawn_length_of(const struct sampled_call *call)
{
	return fmax(call->values[FIELD_LENGTH], 1);
}

static int bin_of(double share, int count)
{
	return (int)fmin(fmax(share * count, 0), count - 1);
}

void figure_of_region(struct document *document, struct plot *plot,
		      const struct drawn_region *drawn, const char *kind, const char *description)
{
	char name[32];

	snprintf(name, sizeof(name), "region-%zu-%s", drawn->number, kind);
	plot->name = name;
	plot->title = drawn->region->label;
	document_figure(document, plot, description);
	plot->name = NULL;
}

/*
 * Sets each call's colour, or UINT8_MAX to leave it out, and returns how many are kept. A cell of
 * a grid keeps one dot of each colour, so that dots are lost only where they crowd.
 */
static size_t thin_dots(const struct drawing *drawing, double coarseness,
			uint16_t (*seen)[GRID_HEIGHT], uint8_t *colors)
{
	const struct explanation *explanation = drawing->explanation;
	double low = INFINITY, high = 0;
	size_t count = 0;

	memset(seen, 0, GRID_WIDTH * sizeof(*seen));
	array_for_each(at, &explanation->calls) {
		low = fmin(low, drawn_length_of(at));
		high = fmax(high, 1.01 * drawn_length_of(at));
	}
	array_for_each(at, &explanation->calls) {
		int color = explanation->known && drawn_length_of(at) > explanation->slow_ns ?
				    at->cause :
				    USUAL;
		uint16_t *cell =
			&seen[bin_of(at->begin_ns / drawing->span_ns / coarseness, GRID_WIDTH)]
			     [bin_of(log(drawn_length_of(at) / low) / log(high / low) / coarseness,
				     GRID_HEIGHT)];
		bool is_kept = !(*cell & 1U << color);

		colors[at - explanation->calls.items] = is_kept ? color : UINT8_MAX;
		count += is_kept;
		*cell |= 1U << color;
	}
	return count;
}

static int draw_dots(const struct drawing *drawing)
{
	const struct explanation *explanation = drawing->explanation;
	struct plot_unit unit = plot_time_unit(explanation->typical_ns);
	uint8_t *colors = calloc(explanation->calls.count, 1);
	uint16_t seen[GRID_WIDTH][GRID_HEIGHT];
	char label[32];
	struct plot plot = figure_over_run(drawing->run, drawing->span_ns, label);
	struct plot_panel *panel = plot_add_panel(&plot, "time of a call (%s)", unit.name);

	if (!colors)
		return -ENOMEM;
	for (double coarseness = 1; thin_dots(drawing, coarseness, seen, colors) > MAX_DOTS;)
		coarseness *= 1.2;
	for (int color = USUAL; color >= 0; color--) {
		struct plot_series *series = NULL;

		array_for_each(at, &explanation->calls) {
			if (colors[at - explanation->calls.items] != color)
				continue;
			series = series ?:
					  plot_add_series(panel,
							  color == USUAL ? "not slow" :
									   cause_words(color),
							  PLOT_DOTS, dot_colors[color]);
			plot_add_point(series, at->begin_ns / drawing->span_ns * plot.x_max,
				       drawn_length_of(at) / unit.ns);
		}
	}
	free(colors);
	panel->is_logarithmic = true;
	plot.height = 360;
	figure_of_region(
		drawing->document, &plot, drawing->drawn, "calls",
		"Calls over the run. A slow one has the colour of its main cause; only crowded dots are thinned.");
	return 0;
}

struct threads {
	DECLARE_ARRAY(uint64_t, keys);
};

static uint64_t thread_of(const struct sampled_call *call)
{
	return (uint64_t)call->rank << 32 | call->tid;
}

static int by_key(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static int list_threads(struct threads *threads, const struct explanation *explanation)
{
	uint64_t *keys = array_extend(&threads->keys, explanation->calls.count);

	if (!keys)
		return -ENOMEM;
	for (size_t i = 0; i < explanation->calls.count; i++)
		keys[i] = thread_of(&explanation->calls.items[i]);
	qsort(keys, threads->keys.count, sizeof(*keys), by_key);
	threads->keys.count = 1;
	for (size_t i = 1; i < explanation->calls.count; i++)
		if (keys[i] != keys[threads->keys.count - 1])
			keys[threads->keys.count++] = keys[i];
	return 0;
}

struct heat_map {
	int nr_rows, nr_columns;
	struct cell {
		double calls, ns;
	} cells[MAP_HEIGHT][MAX_COLUMNS];
	uint8_t rgb[MAP_HEIGHT][MAP_WIDTH][3];
};

static void fill_cells(struct heat_map *map, const struct drawing *drawing,
		       const struct threads *threads)
{
	array_for_each(at, &drawing->explanation->calls) {
		uint64_t key = thread_of(at);
		const uint64_t *found = bsearch(&key, threads->keys.items, threads->keys.count,
						sizeof(key), by_key);
		struct cell *row = map->cells[(found - threads->keys.items) * map->nr_rows /
					      threads->keys.count];
		int last = bin_of((at->begin_ns + drawn_length_of(at)) / drawing->span_ns,
				  map->nr_columns);

		for (int x = bin_of(at->begin_ns / drawing->span_ns, map->nr_columns); x <= last;
		     x++) {
			row[x].calls += at->weight;
			row[x].ns += at->weight * drawn_length_of(at);
		}
	}
}

static void paint(struct heat_map *map, double typical_ns)
{
	for (int y = 0; y < MAP_HEIGHT; y++) {
		for (int x = 0; x < MAP_WIDTH; x++) {
			int row = y * map->nr_rows / MAP_HEIGHT;
			const struct cell *cell = &map->cells[row][x * map->nr_columns / MAP_WIDTH];
			bool is_border = map->nr_rows <= MAX_NAMED_ROWS &&
					 (y + 2) * map->nr_rows / MAP_HEIGHT != row;
			uint32_t color = 0xffffff;

			for (size_t i = 0; cell->calls && !is_border && i < ARRAY_SIZE(heats); i++)
				if (cell->ns >= heats[i].from * typical_ns * cell->calls)
					color = heats[i].color;
			for (int i = 0; i < 3; i++)
				map->rgb[y][x][i] = color >> (16 - 8 * i);
		}
	}
}

static int draw_heat_map(const struct drawing *drawing, const struct threads *threads)
{
	const struct run *run = drawing->run;
	struct heat_map *map = calloc(1, sizeof(*map));
	size_t count = threads->keys.count, nr_ranks = 1;
	char label[32], texts[MAX_NAMED_ROWS][32];
	struct plot plot = figure_over_run(run, drawing->span_ns, label);
	const char *names[MAX_NAMED_ROWS];
	struct plot_panel *panel;

	if (!map)
		return -ENOMEM;
	map->nr_rows = (int)MIN(count, MAP_HEIGHT);
	map->nr_columns =
		(int)MAX(MIN(drawing->explanation->calls.count / map->nr_rows / 2, MAX_COLUMNS), 8);
	fill_cells(map, drawing, threads);
	paint(map, drawing->explanation->typical_ns);

	for (size_t i = 1; i < count; i++)
		nr_ranks += threads->keys.items[i] >> 32 != threads->keys.items[i - 1] >> 32;
	panel = plot_add_panel(&plot, nr_ranks == count ? "rank" :
				      nr_ranks > 1	? "rank.thread" :
							  "thread");
	for (size_t i = 0; count <= MAX_NAMED_ROWS && i < count; i++) {
		int rank = run->ranks.items[threads->keys.items[i] >> 32].number;
		uint32_t tid = (uint32_t)threads->keys.items[i];

		if (nr_ranks == 1)
			snprintf(texts[i], sizeof(texts[i]), "%u", tid);
		else
			snprintf(texts[i], sizeof(texts[i]), nr_ranks == count ? "%d" : "%d.%u",
				 rank, tid);
		names[panel->nr_rows++] = texts[i];
	}
	panel->row_names = names;
	panel->y_max = (double)count;
	panel->rgb = map->rgb;
	panel->width = MAP_WIDTH;
	panel->height = MAP_HEIGHT;
	for (size_t i = ARRAY_SIZE(heats); i--;)
		plot_add_series(panel, heats[i].title, PLOT_SWATCH, heats[i].color);
	plot.height = count > 8 ? 360 : 240;
	figure_of_region(drawing->document, &plot, drawing->drawn, "threads",
			 "The mean call of each thread or rank, over the region's median.");
	free(map);
	return 0;
}

void figures_of_calls(struct document *document, const struct summary *summary,
		      const struct drawn_region *drawn, const struct explanation *explanation)
{
	struct drawing drawing = { document, &summary->run, drawn, explanation,
				   fmax((double)summary->elapsed_ns, 1) };
	struct threads threads = { 0 };
	int err;

	if (!explanation->calls.count)
		return;
	array_for_each(at, &explanation->calls)
		drawing.span_ns = fmax(drawing.span_ns, at->begin_ns + drawn_length_of(at));
	err = draw_dots(&drawing) ?: list_threads(&threads, explanation);
	if (!err && threads.keys.count > 1)
		err = draw_heat_map(&drawing, &threads);
	free(threads.keys.items);
	document_fail(document, err, NULL);
}
