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
	/* These dots are larger, for a series with few points. */
	PLOT_MARKS,
	/* Each point has a bar from @low to @high along x. */
	PLOT_RANGES,
	/* The series has no points, and only shows a colour in the key. */
	PLOT_SWATCH,
};

struct plot_point {
	double x, y, low, high;
};

struct plot_series {
	/* A series with an empty title is not in the key. */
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
	/* The panel's height relative to the others. It starts as 1. */
	double weight;
	/* If these are equal, the range is that of the points, and from zero unless logarithmic. */
	double y_min, y_max;
	/* An image that fills the panel from the bottom row up. The caller owns it. */
	const void *rgb;
	int width, height;
	/* Names that label the y axis at 0.5, 1.5 and so on. The caller owns them. */
	const char *const *row_names;
	size_t nr_rows;
	DECLARE_ARRAY(struct plot_series, series);
	/* Without memory a new series is put here, and plot_draw() then fails. */
	struct plot_series spare;
};

/* A plot has panels above each other, which share one x axis. At most one has an image. */
struct plot {
	const char *folder, *name;
	/* Any of png, svg, pdf and eps, with spaces between them. */
	const char *formats;
	/* Each of these three may be null. */
	const char *font, *title, *x_label;
	/* The size in pixels. */
	int width, height;
	bool is_logarithmic, has_key_inside;
	/*
	 * The room for the key, in characters, so that figures line up; or zero for what it needs.
	 */
	size_t key_length;
	/* If these are equal, the range is that of the points. */
	double x_min, x_max;
	struct plot_panel panels[PLOT_MAX_PANELS];
	size_t nr_panels;
};

struct plot_unit {
	const char *name;
	double ns;
};

/* Returns the unit in which to label an axis that reaches @ns. */
struct plot_unit plot_time_unit(double ns);

/* Returns one of a cycle of colours that most colour-blind readers can tell apart. */
uint32_t plot_color(size_t index);

struct plot_panel *plot_add_panel(struct plot *plot, const char *format, ...) __printf(2, 3);

/* Each returned pointer is good until the next series, or point, is added beside it. */
struct plot_series *plot_add_series(struct plot_panel *panel, const char *title,
				    enum plot_style style, uint32_t color);
struct plot_point *plot_add_point(struct plot_series *series, double x, double y);

/* Writes NAME.dat, NAME.gp, NAME.rgb for an image, and the figures. It also frees the panels. */
int plot_draw(struct plot *plot, struct error *error);

/* Frees the panels of a plot that is not drawn. */
void plot_free(struct plot *plot);

/* Returns false only if fontconfig says that the system does not have @font. */
bool plot_has_font(const char *font);

#endif /* PERFVAR_REPORT_RENDER_PLOT_H */
