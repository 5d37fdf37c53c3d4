/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Result files that replace earlier ones only once all of them are complete. */
#ifndef PERFVAR_BASE_STAGED_H
#define PERFVAR_BASE_STAGED_H

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"

struct staged_file {
	char *path;
	FILE *stream;
};

/* A set of files in one folder. Initialise only @folder, which is created if need be. */
struct staged_files {
	const char *folder;
	/* If this is set, every file stays open until staged_finish(). */
	bool writes_all_at_once;
	DECLARE_ARRAY(struct staged_file, entries);
	int err;
	struct error error;
};

/*
 * Opens the next file, and closes the one before unless @writes_all_at_once is set. Returns null
 * after any failure, which staged_finish() then reports.
 */
FILE *staged_open(struct staged_files *files, const char *format, ...) __printf(2, 3);

/*
 * Puts all files in place and returns 0. If writing failed, or if the caller's own @err is not
 * zero, removes the temporary files instead and returns the error.
 */
int staged_finish(struct staged_files *files, int err, struct error *error);

#endif /* PERFVAR_BASE_STAGED_H */
