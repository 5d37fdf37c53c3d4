/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The figures of a run's page. Their sizes do not grow with the run. */
#ifndef PERFVAR_REPORT_FIGURES_FIGURES_H
#define PERFVAR_REPORT_FIGURES_FIGURES_H

#include "analysis/explain/explain.h"
#include "report/render/html.h"

/* The plot of a run's time, which all such figures share. @label holds its text. */
struct plot figure_over_run(const struct run *run, double span_ns, char label[32]);

/* @number tells the regions' files apart. */
void figure_of_region(struct html *html, struct plot *plot, const char *title, size_t number,
		      const char *kind, const char *description);
void figures_of_distribution(struct html *html, const struct run_region *region, size_t number);
void figures_of_calls(struct html *html, const struct run *run, size_t region,
		      const struct explanation *explanation, size_t number);

/* Counters, power, frequency and file metrics. */
void figure_of_readings(struct html *html, struct run *run);

#endif /* PERFVAR_REPORT_FIGURES_FIGURES_H */
