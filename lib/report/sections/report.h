/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_REPORT_SECTIONS_REPORT_H
#define PERFVAR_REPORT_SECTIONS_REPORT_H

#include "analysis/explain/explain.h"

/* Long tables show only their largest rows, unless @all. */
void report_print_text(const struct run *run, const struct diagnosis *diagnosis, bool all);

void report_print_regions(const struct run *run, const struct diagnosis *diagnosis, bool all);
void report_print_dvfs(const struct run_dvfs *dvfs);
json_t *report_dvfs_to_json(const struct run_dvfs *dvfs);
void report_print_metrics(const struct run *run, bool all);
json_t *report_metrics_to_json(const struct run *run);
json_t *report_balance_to_json(const struct run_region *region);
json_t *report_clocks_to_json(const struct run *run);
void report_add_timing(json_t *row, const struct run_region *region);
json_t *report_to_json(const struct run *run, const struct diagnosis *diagnosis);

/* Either @path or the folder @figures may be null. */
int report_write_html(struct run *run, const struct diagnosis *diagnosis, const char *path,
		      const char *figures, struct error *error);

/* As a shell would take it, cut to @size. Returns @line. */
char *report_command(char *line, size_t size, const json_t *words);

#endif /* PERFVAR_REPORT_SECTIONS_REPORT_H */
