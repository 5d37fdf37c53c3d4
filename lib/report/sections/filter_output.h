/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The filter's results, as FilT's files and for people. */
#ifndef PERFVAR_REPORT_SECTIONS_FILTER_OUTPUT_H
#define PERFVAR_REPORT_SECTIONS_FILTER_OUTPUT_H

#include <jansson.h>

#include "analysis/filter/histogram.h"
#include "analysis/verdict.h"

int filter_write_files(const char *folder, const struct filter_result *result,
		       const struct histogram *histogram, struct filter_distance distance,
		       struct error *error);

void filter_print_quantiles(const struct filter_quantile *quantiles);
json_t *filter_quantiles_to_json(const struct filter_quantile *quantiles);
const char *filter_verdict_text(enum verdict_kind kind);

void filter_tell_of_title(const struct sample *sample, const char *path);

#endif /* PERFVAR_REPORT_SECTIONS_FILTER_OUTPUT_H */
