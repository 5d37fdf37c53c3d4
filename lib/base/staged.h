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

/* Start with only @folder, which is created if need be. */
struct staged_files {
	const char *folder;
	/* If set, every file stays open until the end. */
	bool writes_all_at_once;
	DECLARE_ARRAY(struct staged_file, entries);
	int err;
	struct error error;
};

/* Finishes the file before. Null after any failure, which staged_finish() reports. */
FILE *staged_open(struct staged_files *files, const char *format, ...) __printf(2, 3);

/* Puts all in place; or none, after a failure here or the caller's own @err, which it returns. */
int staged_finish(struct staged_files *files, int err, struct error *error);

#endif /* PERFVAR_BASE_STAGED_H */
