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

/* Whether the system has it, as far as can be told. */
bool plot_has_font(const char *font);

#endif /* PERFVAR_TOOLS_PLOT_H */
