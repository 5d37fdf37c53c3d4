/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records a set of runs. Each has a recorder of its own, which takes over its signals. */
#ifndef PERFVAR_TOOLS_RUN_REPEAT_H
#define PERFVAR_TOOLS_RUN_REPEAT_H

#include <limits.h>
#include <stdint.h>

#define REPEAT_MAX 10000

/* The set's folder: @asked, or a new one. Ends the program rather than mix it with earlier runs. */
void repeat_claim(char set[PATH_MAX], const char *asked, const char *command);

/* Runs @record in a child, for the run with that @number from 1. Returns its wait status. */
int repeat_once(const char *set, uint64_t number, int (*record)(const char *folder, void *data),
		void *data);

#endif /* PERFVAR_TOOLS_RUN_REPEAT_H */
