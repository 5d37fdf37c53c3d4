/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The figures of a run's page and of a comparison's. Their sizes do not grow with the run. */
#ifndef PERFVAR_REPORT_FIGURES_FIGURES_H
#define PERFVAR_REPORT_FIGURES_FIGURES_H

#include "analysis/compare/comparison.h"
#include "analysis/explain/explain.h"
#include "report/render/document.h"

struct drawn_region {
	struct region_summary *region;
	/* The number in the names of the region's files. */
	size_t number;
	/*
	 * The filter's result, in memory to free(), or null if there was too little noise for one.
	 */
	struct filter_result *filtered;
};

/* Returns an empty plot over the run's first @span_ns. @label gets the text of its x axis. */
struct plot figure_over_run(const struct run *run, double span_ns, char label[32]);

/* Adds @plot to the document as the figure @kind of a region. */
void figure_of_region(struct document *document, struct plot *plot,
		      const struct drawn_region *drawn, const char *kind, const char *description);

/* Makes the passes over the calls that figures_of_distribution() needs. Fails as a scan does. */
int figures_prepare_distributions(struct summary *summary, struct drawn_region *drawn,
				  size_t count);
void figures_of_distribution(struct document *document, const struct drawn_region *drawn);

void figures_of_calls(struct document *document, const struct summary *summary,
		      const struct drawn_region *drawn, const struct explanation *explanation);

/* Draws the counters, power, frequency and file metrics. Fails as a scan does. */
int figure_of_readings(struct document *document, struct summary *summary);

/* The comparison needs its curves. */
void figures_of_comparison(struct document *document, const struct comparison *comparison);

#endif /* PERFVAR_REPORT_FIGURES_FIGURES_H */
