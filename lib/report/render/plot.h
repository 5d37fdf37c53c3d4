/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures through gnuplot. Each one's data and script are kept, so that users can restyle it. */
#ifndef PERFVAR_REPORT_RENDER_PLOT_H
#define PERFVAR_REPORT_RENDER_PLOT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

#define PLOT_MAX_PANELS 16

enum plot_style {
	PLOT_LINE,
	PLOT_THIN_LINE,
	/* A value holds from its x to the next one. */
	PLOT_STEPS,
	PLOT_AREA,
	PLOT_DOTS,
	/* Larger dots, for few. */
	PLOT_MARKS,
	/* Each point has a bar from @low to @high along x. */
	PLOT_RANGES,
	/* Only a colour in the key. */
	PLOT_SWATCH,
};

struct plot_point {
	double x, y, low, high;
};

struct plot_series {
	/* It may be empty. */
	char title[160];
	enum plot_style style;
	uint32_t color;
	/* A @y of NAN is a gap. */
	DECLARE_ARRAY(struct plot_point, points);
	/* Without memory a new point is put here, and plot_draw() then fails. */
	struct plot_point spare;
	bool is_out_of_memory;
};

struct plot_panel {
	char label[160];
	bool is_logarithmic;
	/* Its height beside the others'; 1 at first. */
	double weight;
	/* If they are equal, the range is that of the points, and from zero unless logarithmic. */
	double y_min, y_max;
	/* It fills the panel from the bottom row up, and stays the caller's. A plot has one at most. */
	const void *rgb;
	int width, height;
	/* In place of numbers, at 0.5, 1.5 and so on. They stay the caller's. */
	const char *const *row_names;
	size_t nr_rows;
	DECLARE_ARRAY(struct plot_series, series);
	/* Without memory a new series is put here, and plot_draw() then fails. */
	struct plot_series spare;
};

/* Panels above each other, on one x axis. Zero it to start. */
struct plot {
	const char *folder, *name;
	/* Of png, svg, pdf and eps, between spaces. */
	const char *formats;
	/* Each may be null. */
	const char *font, *title, *x_label;
	/* In pixels. */
	int width, height;
	bool is_logarithmic, has_key_inside;
	/* The room for the key, in characters, so that figures line up; or zero for what it needs. */
	size_t key_length;
	/* If they are equal, the range is that of the points. */
	double x_min, x_max;
	struct plot_panel panels[PLOT_MAX_PANELS];
	size_t nr_panels;
};

struct plot_unit {
	const char *name;
	double ns;
};

/* The largest of which @ns has several. */
struct plot_unit plot_time_unit(double ns);

/* Colours that most colour-blind readers can tell apart, in turn. */
uint32_t plot_color(size_t index);

struct plot_panel *plot_add_panel(struct plot *plot, const char *format, ...) __printf(2, 3);

/* It is good until the panel's next one. */
struct plot_series *plot_add_series(struct plot_panel *panel, const char *title,
				    enum plot_style style, uint32_t color);
struct plot_point *plot_add_point(struct plot_series *series, double x, double y);

/* Writes NAME.dat and .gp, .rgb for an image, and the figures. It frees the series. */
int plot_draw(struct plot *plot, struct error *error);

/* Whether the system has it, as far as can be told. */
bool plot_has_font(const char *font);

#endif /* PERFVAR_REPORT_RENDER_PLOT_H */
