/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One run of one workload, with one timer and one profile. Its folder is renamed into place
 * when all of it is there, so a campaign can be stopped at any moment.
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

/* From the best to the worst. */
enum cell_outcome {
	CELL_PASS,
	CELL_SKIP,
	CELL_MISSING,
	CELL_FAIL,
	CELL_NR_OUTCOMES,
};

struct cell {
	const char *kernel, *timer;
	const json_t *profile;
	unsigned int repeat;
	bool is_pretest;
};

struct cells {
	DECLARE_ARRAY(struct cell, list);
};

extern const char *const cell_outcome_names[CELL_NR_OUTCOMES];

/* In the order in which they run: each repeat is a shuffle of all. Fails with -ENOMEM. */
int cells_plan(struct cells *cells, const struct campaign *campaign, bool is_pretest);

void cell_folder(char path[PATH_MAX], const struct campaign *campaign, const struct cell *cell);

/* By the file STATUS in @folder. @why gets the rest of its line. */
enum cell_outcome cell_read_status(const char *folder, struct error *why);

/*
 * Runs it, unless it has an outcome already. Fails with -EBUSY if another process is running
 * it, and with -EINTR, leaving it to be run again, after a signal to stop.
 */
int cell_run(const struct campaign *campaign, const struct cell *cell, struct error *error);

/* Judges what a command has left in @folder. */
enum cell_outcome cell_find_outcome(const char *folder, int wait_status, struct error *why);

#endif /* PERFVAR_CAMPAIGN_CELL_H */
