/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the cells of a campaign on this host, or through Slurm. */
#ifndef PERFVAR_CAMPAIGN_RUN_H
#define PERFVAR_CAMPAIGN_RUN_H

#include <stdio.h>

#include "campaign/cell.h"

/* Where a running campaign reports to the user. */
struct campaign_console {
	/* This stream gets a line for each cell that has run, and the totals. */
	FILE *out;
	/* This shows which cell is running. A null @format removes what it has shown. */
	void (*show_progress)(const char *format, ...) __printf(1, 2);
};

/*
 * Runs those of the @count @cells that have no outcome yet. Fails if any of the cells has failed,
 * now or earlier.
 */
int campaign_run_cells(const struct campaign *campaign, const struct cell *cells, size_t count,
		       const struct campaign_console *console, struct error *error);

/*
 * Runs each timer and profile once on one workload, and stores whether that passed. Fails if a cell
 * fails, or if all are skipped.
 */
int campaign_pretest(const struct campaign *campaign, const struct campaign_console *console,
		     struct error *error);

/*
 * Submits those of the campaign's @cells that have no outcome yet to Slurm. @sbatch_options is a
 * list that ends with a null. What sbatch prints goes to @out.
 */
int campaign_submit(const struct campaign *campaign, const struct cells *cells,
		    char *const *sbatch_options, FILE *out, struct error *error);

#endif /* PERFVAR_CAMPAIGN_RUN_H */
