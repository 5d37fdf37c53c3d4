/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers, tables and paragraphs for people to read. */
#ifndef PERFVAR_REPORT_RENDER_TEXT_TABLE_H
#define PERFVAR_REPORT_RENDER_TEXT_TABLE_H

#include <stdbool.h>

#include "base/array.h"
#include "base/macros.h"

/* Returned by value, so that several can be arguments of one call. */
struct figure {
	char text[24];
};

/* Three significant digits and a unit. Counts below 100000 are exact. */
struct figure figure_count(double count);
struct figure figure_time(double ns);
struct figure figure_si(double value, const char *unit);

/* A table whose first column is set left and the rest right. Zero it to start. */
struct grid {
	DECLARE_ARRAY(char *, cells);
	size_t columns;
};

void grid_cell(struct grid *grid, const char *format, ...) __printf(2, 3);

/* The first row sets the number of columns; later ones are padded to it. */
void grid_end_row(struct grid *grid);

/* A whole row, up to a null. */
void grid_headings(struct grid *grid, ...) __attribute__((sentinel));

/* Prints and frees it. */
void grid_print(struct grid *grid);

/* Breaks @text into lines. The cursor is at @column; later lines start at @indent. */
void layout_paragraph(const char *text, size_t column, size_t indent);

#endif /* PERFVAR_REPORT_RENDER_TEXT_TABLE_H */
