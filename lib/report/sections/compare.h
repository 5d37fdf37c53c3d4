/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The forms of perfvar compare's result. */
#ifndef PERFVAR_REPORT_SECTIONS_COMPARE_H
#define PERFVAR_REPORT_SECTIONS_COMPARE_H

#include "analysis/compare/comparison.h"

#define COMPARE_HEADINGS "", "A", "B", "change", "interval", "verdict"
#define COMPARE_NR_CELLS 5
#define COMPARE_LEGEND "A region's first figure is its median call. \"same\" is within %g%%."

/* What follows a row's name. */
struct compare_cells {
	char texts[COMPARE_NR_CELLS][64];
};

const char *compare_label(const struct compared *row);
struct compare_cells compare_cells(const struct compared *row);

/* One side's folder, number of runs and command. Returns @text. */
char *compare_describe(char *text, size_t size, const struct comparison *comparison, int side);

void compare_print_text(const struct comparison *comparison);
json_t *compare_to_json(const struct comparison *comparison);

/* Either @path or the folder @figures may be null. */
int compare_write_html(const struct comparison *comparison, const char *path, const char *figures,
		       struct error *error);

#endif /* PERFVAR_REPORT_SECTIONS_COMPARE_H */
