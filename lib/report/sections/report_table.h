/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tables of the report for people share. */
#ifndef PERFVAR_REPORT_SECTIONS_REPORT_TABLE_H
#define PERFVAR_REPORT_SECTIONS_REPORT_TABLE_H

#include "analysis/summary/summary.h"
#include "report/render/text_table.h"

#define REPORT_SCALED_LEGEND "(N%): counted for that share of the time, and scaled up."

/* An index into one of the run's lists, and how much that entry matters. */
struct ranked {
	size_t index;
	uint64_t weight;
};

/* The regions that are shown. */
struct selection {
	const struct run *run;
	struct ranked *order;
	size_t count;
};

static inline const struct run_region *region_at(const struct selection *shown, size_t i)
{
	return &shown->run->regions.items[shown->order[i].index];
}

void report_print_timing(const struct selection *shown);
void report_print_balance(const struct selection *shown);

/* Short lists keep the order of the run. Returns an array to free(). */
struct ranked *report_rank(const struct run *run, size_t count, size_t shown,
			   uint64_t (*weigh)(const struct run *run, size_t index));

uint64_t report_weigh_region(const struct run *run, size_t index);

const char *report_heading(const struct run_event *event);
void report_count_cell(struct text_table *grid, const struct run_event *event, struct count count);

#endif /* PERFVAR_REPORT_SECTIONS_REPORT_TABLE_H */
