/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What perfvar vkern and perfvar partes share: their team and their folder. */
#ifndef PERFVAR_TOOLS_TIMERS_EXPERIMENT_H
#define PERFVAR_TOOLS_TIMERS_EXPERIMENT_H

#include <limits.h>
#include <stdint.h>

#include "base/staged.h"
#include "timers/team.h"

/* Threads, unless this is the program that is linked with MPI. */
extern team_runner *experiment_runner;

/* Under an MPI launcher this becomes that program, with the same arguments. */
void experiment_join_ranks(const char *command, char **argv);

/*
 * The folder that was asked for; or else this one, unless that has @marker from an earlier
 * run, and then a new one. Fails rather than overwrite a run.
 */
int experiment_choose_folder(char folder[PATH_MAX], const char *asked, const char *command,
			     const char *marker, struct error *error);

/* One whole number on each line, unless @out is null. */
void experiment_write(FILE *out, const double *values, size_t count);

/* Says what went wrong, once for the team. Returns an exit status. */
int experiment_finish(const struct team_member *member, int err, const struct error *error);

/* Returns an exit status. */
int experiment_run(uint64_t nr_threads, team_work *work, void *data);

#endif /* PERFVAR_TOOLS_TIMERS_EXPERIMENT_H */
