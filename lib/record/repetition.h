/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Records a set of runs, which is a folder of numbered run folders. Each run is recorded by a
 * process of its own, since a recorder takes over its process's signals.
 */
#ifndef PERFVAR_RECORD_REPETITION_H
#define PERFVAR_RECORD_REPETITION_H

#include <limits.h>
#include <stdint.h>

#include "base/error.h"

/*
 * Creates the folder of a set, and gives its path in @set. That is @asked, or if @asked is null, a
 * new name that has @label in it. Fails with -EEXIST if the folder is not empty.
 */
int repetition_claim(char set[PATH_MAX], const char *asked, const char *label, struct error *error);

/*
 * Calls @record in a child, with the folder of the run that has this @number, counted from 1. The
 * child exits with what @record returns. Returns its wait status, or a negative errno.
 */
int repetition_run(const char *set, uint64_t number, int (*record)(const char *folder, void *data),
		   void *data, struct error *error);

#endif /* PERFVAR_RECORD_REPETITION_H */
