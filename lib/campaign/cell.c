// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs one cell under a lock and in a temporary folder, and moves that folder into place once it
 * holds the outcome.
 */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/staged.h"
#include "campaign/cell.h"
#include "campaign/command.h"

/* Writes the file from which the workload's adapter takes its timer and counters. */
static int write_config(const json_t *spec, const struct cell *cell, const char *folder,
			struct error *error)
{
	struct staged_files files = { .folder = folder };
	char *events = campaign_events_of(cell->profile);
	FILE *out = events ? staged_open(&files, CELL_CONFIG) : NULL;

	if (out)
		fprintf(out,
			"TACVAR_TIMER=%s\nTACVAR_NSTP=%lld\nTACVAR_COUNTER_BACKEND=%s\n"
			"TACVAR_COUNTER_NAMES=%s\nTACVAR_ENABLE_PER_STEP_TIMING=%d\n",
			cell->timer, json_integer_value(json_object_get(spec, "tacvar_nstp")),
			json_get_text(cell->profile, "backend", ""), events,
			json_is_true(json_object_get(spec, "per_step")));
	free(events);
	return staged_finish(&files, events ? 0 : error_no_memory(error), error);
}

/* Runs the cell in @folder, from which it first removes what an interrupted run has left. */
static int run_in(const struct campaign *campaign, const struct cell *cell, const char *folder,
		  struct error *error)
{
	struct staged_files files = { .folder = folder };
	enum cell_outcome outcome;
	int status = 0, result;
	struct error why;
	FILE *out;

	file_remove_tree(folder);
	result = write_config(campaign->spec, cell, folder, error);
	if (result)
		return result;

	result = command_run(campaign, cell, folder, &status);
	if (result < 0)
		return error_set(error, result, "cannot run in %s: %s", folder, strerror(-result));
	if (result && result != SIGALRM)
		return error_set(error, -EINTR,
				 "interrupted; run the same command again to resume");

	outcome = result ? error_set(&why, CELL_FAIL, "it took longer than timeout_s") :
			   (int)cell_find_outcome(folder, status, &why);
	out = staged_open(&files, CELL_STATUS);
	if (out)
		fprintf(out, "%s%s%s\n", cell_outcome_names[outcome], *why.text ? ": " : "",
			why.text);
	return staged_finish(&files, 0, error);
}

int cell_run(const struct campaign *campaign, const struct cell *cell, struct error *error)
{
	char folder[PATH_MAX], partial[CELL_PATH_SIZE], lock[CELL_PATH_SIZE];
	int parent_length, fd, err = 0;

	cell_folder(folder, campaign, cell);
	parent_length = (int)(strrchr(folder, '/') - folder);
	snprintf(partial, sizeof(partial), "%.*s", parent_length, folder);
	file_make_folders(partial);
	snprintf(partial, sizeof(partial), "%.*s/.partial_r%u", parent_length, folder,
		 cell->repeat);
	snprintf(lock, sizeof(lock), "%.*s/.lock_r%u", parent_length, folder, cell->repeat);

	/*
	 * The command inherits the lock. If it outlives perfvar, the cell therefore stays locked,
	 * and no second run starts beside it.
	 */
	fd = open(lock, O_RDWR | O_CREAT, 0666);
	if (fd < 0)
		return error_set(error, -errno, "cannot write %s: %s", lock, strerror(errno));

	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		err = error_set(error, -EBUSY, "another process is still running %s; wait for it",
				folder);
	} else if (access(folder, F_OK)) {
		err = run_in(campaign, cell, partial, error);
		if (!err && rename(partial, folder))
			err = error_set(error, -errno, "cannot write %s: %s", folder,
					strerror(errno));
	}
	if (!err)
		unlink(lock);
	close(fd);
	return err;
}
