/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A cell is one run of one workload, which NPB calls a kernel, with one timer and one profile of
 * counters. Its folder is renamed into place only when it is complete, so a campaign can be stopped
 * at any moment.
 */
#ifndef PERFVAR_CAMPAIGN_CELL_H
#define PERFVAR_CAMPAIGN_CELL_H

#include <limits.h>

#include "base/array.h"
#include "campaign/spec.h"

#define CELL_STATUS "STATUS"
#define CELL_LOG "stdout.log"
#define CELL_CONFIG "tacvar.conf"
#define CAMPAIGN_PRETEST "preflight"
/* This is room for the path of a folder and a short name within it. */
#define CELL_PATH_SIZE (PATH_MAX + 32)

/* The outcomes are in order from the best to the worst. */
enum cell_outcome {
	CELL_PASS,
	/* The machine or the workload does not offer the timer or the counters. */
	CELL_SKIP,
	/* The cell has not run yet. */
	CELL_MISSING,
	CELL_FAIL,
	CELL_NR_OUTCOMES,
};

/* The pointers lead into the campaign's spec. */
struct cell {
	const char *kernel, *timer;
	const json_t *profile;
	/* Repeats count from 1. */
	unsigned int repeat;
	bool is_pretest;
};

/* Zero it to start, and free() the items of @list. */
struct cells {
	DECLARE_ARRAY(struct cell, list);
};

/* The words with which a STATUS file starts. */
extern const char *const cell_outcome_names[CELL_NR_OUTCOMES];

/*
 * Lists the cells of a campaign, or of its pretest, in the order in which they run. Each repeat has
 * every combination once, in a shuffled order. Fails with -ENOMEM.
 */
int cells_plan(struct cells *cells, const struct campaign *campaign, bool is_pretest);

/* Stores the absolute path of the cell's folder in @path. */
void cell_folder(char path[PATH_MAX], const struct campaign *campaign, const struct cell *cell);

/*
 * Runs @cell and stores its outcome, unless it has one already. Fails with -EBUSY if another
 * process is running it. After a signal to stop, it fails with -EINTR and leaves the cell to be run
 * again. The outcome CELL_FAIL is no failure of this function.
 */
int cell_run(const struct campaign *campaign, const struct cell *cell, struct error *error);

/*
 * Decides the outcome of a command that has ended with @wait_status, from the log and the rows that
 * it has left in @folder. @why gets the reason, which is empty for CELL_PASS.
 */
enum cell_outcome cell_find_outcome(const char *folder, int wait_status, struct error *why);

/*
 * Returns the outcome in the STATUS file of @folder, or CELL_MISSING if there is no such file. @why
 * gets the rest of its line.
 */
enum cell_outcome cell_read_status(const char *folder, struct error *why);

/* Calls cell_read_status() for the folder of @cell. */
enum cell_outcome cell_read_outcome(const struct campaign *campaign, const struct cell *cell,
				    struct error *why);

#endif /* PERFVAR_CAMPAIGN_CELL_H */
