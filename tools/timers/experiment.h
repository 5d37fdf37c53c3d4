/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What perfvar vkern and perfvar partes share: some options, the start of their team of threads or
 * ranks, and the choice of a folder for their results.
 */
#ifndef PERFVAR_TOOLS_TIMERS_EXPERIMENT_H
#define PERFVAR_TOOLS_TIMERS_EXPERIMENT_H

#include <limits.h>
#include <stdint.h>

#include "base/staged.h"
#include "options.h"
#include "timers/team.h"

struct experiment_options {
	/* Zero unless the user has given --threads. */
	uint64_t nr_threads;
	/* Null unless the user has given --output. */
	const char *folder;
	bool as_json;
};

/* The group of options that experiment_take_option() understands. */
extern const struct cli_option experiment_option_group[];

void experiment_take_option(struct experiment_options *options, int key);

/* Starts the team. It is team_run_threads(), except in the program that is linked with MPI. */
extern team_runner *experiment_runner;

/*
 * Under an MPI launcher, this executes perfvar-mpi with the same arguments and does not return.
 * @command is the name by which that program knows the caller.
 */
void experiment_join_ranks(const char *command, char **argv);

/* Runs @work in every member of the team. @work returns an exit status, and so does this. */
int experiment_run(const struct experiment_options *options, team_work *work, void *data);

/*
 * Chooses the @folder for the results of @command, so that no earlier run is overwritten. A folder
 * holds an earlier run if it has the file @marker. The choice is @asked, and the function fails if
 * that holds a run. If @asked is null, the choice is the current folder, or if that holds a run a
 * new one that is named after the time.
 */
int experiment_choose_folder(char folder[PATH_MAX], const char *asked, const char *command,
			     const char *marker, struct error *error);

/*
 * Prints @error if @err is set, but only the root's if that has a failure of its own. Every member
 * calls it. Returns the exit status.
 */
int experiment_finish(const struct team_member *member, int err, const struct error *error);

#endif /* PERFVAR_TOOLS_TIMERS_EXPERIMENT_H */
