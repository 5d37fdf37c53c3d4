/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One self-contained page, with its figures. It replaces an earlier one only when it is whole. */
#ifndef PERFVAR_REPORT_RENDER_HTML_H
#define PERFVAR_REPORT_RENDER_HTML_H

#include <jansson.h>
#include <limits.h>

#include "base/notes.h"
#include "base/staged.h"
#include "report/render/plot.h"

#define HTML_WIDTH 1200

/* The first failure is kept for html_close(). */
struct html {
	FILE *out;
	struct staged_files files;
	char folder[PATH_MAX], figures[PATH_MAX];
	bool keeps_figures;
	int err;
	struct error error;
};

/* Either may be null. The folder @figures gets each figure in every format. */
int html_open(struct html *html, const char *path, const char *figures, const char *title,
	      struct error *error);
int html_close(struct html *html, struct error *error);

/* @tag may have attributes. All that the format gives is text. */
void html_element(struct html *html, const char *tag, const char *format, ...) __printf(3, 4);

/* A row of headings up to a null opens a table. */
void html_table(struct html *html, ...) __attribute__((sentinel));

/* The plot needs its name and size. */
void html_figure(struct html *html, struct plot *plot, const char *description);

void html_notes(struct html *html, const char *title, const struct notes *notes);

#endif /* PERFVAR_REPORT_RENDER_HTML_H */
