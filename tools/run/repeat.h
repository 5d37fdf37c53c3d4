/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets a command record a set of runs, and reports the failures itself. */
#ifndef PERFVAR_TOOLS_RUN_REPEAT_H
#define PERFVAR_TOOLS_RUN_REPEAT_H

#include <limits.h>
#include <stdint.h>

#define REPEAT_MAX 10000

/*
 * Creates the folder of a set, which is @asked or else is named after @command. Ends the program if
 * the folder holds earlier runs, or if this process is a rank of a job.
 */
void repeat_claim(char set[PATH_MAX], const char *asked, const char *command);

/* Runs @record in a child, for the run with that @number from 1. Returns its wait status. */
int repeat_once(const char *set, uint64_t number, int (*record)(const char *folder, void *data),
		void *data);

#endif /* PERFVAR_TOOLS_RUN_REPEAT_H */
