/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report of one run, and that of a comparison, in whatever form their document has. */
#ifndef PERFVAR_REPORT_REPORT_H
#define PERFVAR_REPORT_REPORT_H

#include "analysis/compare/comparison.h"
#include "analysis/explain/explain.h"
#include "report/render/document.h"

struct report_settings {
	/* Long tables have every row, and not only the largest. */
	bool lists_all;
	/* If this is not null, it is told of each slow step, and gets null after the last. */
	void (*progress)(const char *format, ...) __printf(1, 2);
};

/* The summary needs SUMMARY_ALL, and must be kept until the document is closed. */
void report_write(struct document *document, struct summary *summary,
		  const struct diagnosis *diagnosis, const struct report_settings *settings);

/* Writes only the step, the findings and the slowest calls. The summary needs SUMMARY_VERDICTS. */
void report_write_findings(struct document *document, struct summary *summary,
			   const struct diagnosis *diagnosis,
			   const struct report_settings *settings);

/* A page's title, which for a run is its command as a shell would take it. */
struct report_title {
	char text[512];
};

struct report_title report_title_of_run(const struct run *run);
struct report_title report_title_of_comparison(const struct comparison *comparison);

/* @limit is the slowdown at which the gate fails, or NAN for no gate. */
void report_write_comparison(struct document *document, const struct comparison *comparison,
			     double limit);

#endif /* PERFVAR_REPORT_REPORT_H */
