/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lines up the ranks' clocks, and then their calls: the Nth call of a region is its step N. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_BALANCE_H
#define PERFVAR_ANALYSIS_SUMMARY_BALANCE_H

#include "analysis/summary/summary.h"
#include "runfile/region_rows.h"

#define STEPS_MAX_BARRIERS 64

struct barriers {
	struct region_row rows[STEPS_MAX_BARRIERS];
	size_t count;
};

/* Zero it to start, and free() its rows' items. */
struct steps_reader {
	/* Of the present writer. */
	DECLARE_ARRAY(struct region_row, rows);
	/* At the start and at the end: the present writer's, and those of the first that had any. */
	struct barriers own[2], reference[2];
	const struct run_writer *reference_writer;
};

/* @row's region is its index in the run. These fail with -ENOMEM. */
int steps_add_row(struct steps_reader *reader, struct run *run, const struct run_writer *writer,
		  struct region_row row, uint32_t tid);
int steps_end_writer(struct steps_reader *reader, struct run *run, struct run_writer *writer);

/* Also takes the barriers out of the run's regions. */
void steps_finish(struct run *run);

#endif /* PERFVAR_ANALYSIS_SUMMARY_BALANCE_H */
