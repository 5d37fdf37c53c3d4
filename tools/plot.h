/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures through gnuplot. Each one's data and script are kept, so that users can restyle it. */
#ifndef PERFVAR_TOOLS_PLOT_H
#define PERFVAR_TOOLS_PLOT_H

#include <jansson.h>
#include <stdbool.h>

#include "util/error.h"

struct plot {
	const char *folder, *name;
	const char *font, *title, *x_label, *y_label;
	bool is_x_logarithmic, is_y_logarithmic;
	/* A value holds from its x to the next one. */
	bool has_steps;
	/* A list of numbers, and an object from each line's title to a list as long. */
	const json_t *xs;
	json_t *lines;
};

/* Writes NAME.dat, .gp, .png, .pdf and .eps. */
int plot_draw(const struct plot *plot, struct error *error);

struct plot_panel {
	const char *label;
	/* From each line's title to its mean in each of the image's columns. */
	json_t *lines;
};

/* An image above panels, on one x axis. */
struct plot_stack {
	const char *folder, *name;
	/* Of png, svg, pdf and eps, between spaces. */
	const char *formats;
	const char *title, *x_label, *y_label;
	double x_min, x_max, y_min, y_max;
	/* From the bottom row up. */
	const void *rgb;
	int width, height;
	const struct plot_panel *panels;
	size_t nr_panels;
};

/* Writes NAME.dat, .rgb and .gp, and a figure in each format. */
int plot_draw_stack(const struct plot_stack *stack, struct error *error);

/* Whether the system has it, as far as can be told. */
bool plot_has_font(const char *font);

#endif /* PERFVAR_TOOLS_PLOT_H */
