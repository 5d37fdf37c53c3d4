/* SPDX-License-Identifier: GPL-2.0-or-later */
/* gnuplot passes some text into SVG as markup, which would change a name or spoil the file. */
#ifndef PERFVAR_REPORT_RENDER_SVG_H
#define PERFVAR_REPORT_RENDER_SVG_H

#include "base/error.h"

/* Rewrites @folder/@name.svg, so that its text is shown as it was given to gnuplot. */
int svg_escape_text(const char *folder, const char *name, struct error *error);

#endif /* PERFVAR_REPORT_RENDER_SVG_H */
