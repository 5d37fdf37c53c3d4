/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The filter's result, as the files that FilT writes and as a document. */
#ifndef PERFVAR_REPORT_FILTER_OUTPUT_H
#define PERFVAR_REPORT_FILTER_OUTPUT_H

#include "analysis/filter_inputs.h"
#include "analysis/verdict.h"
#include "report/render/document.h"

struct filter_file_settings {
	const char *folder;
	/* The bins are multiples of @width, unless that is zero, and each has at least @least. */
	double width, least;
};

/* Writes tr_hist.csv, sim_cdf.csv, wd.out, er.out and ep.out. */
int filter_write_files(const struct filter_file_settings *settings,
		       const struct filter_result *result, struct filter_distance distance,
		       struct error *error);

void filter_write_result(struct document *document, const struct filter_result *result,
			 const struct filter_inputs *inputs, struct filter_distance distance);

json_t *filter_quantiles_to_json(const struct filter_quantile *quantiles);

/* Returns a verdict as people read it. */
const char *filter_verdict_text(enum verdict_kind kind);

#endif /* PERFVAR_REPORT_FILTER_OUTPUT_H */
