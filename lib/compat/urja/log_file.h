/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file or a stream that the monitor writes lines to. Only the first failure gets a message. */
#ifndef PERFVAR_COMPAT_URJA_LOG_FILE_H
#define PERFVAR_COMPAT_URJA_LOG_FILE_H

#include <limits.h>

#include "runfile/write/output.h"

/* A zeroed log file discards what it is given. */
struct log_file {
	struct output output;
	char path[PATH_MAX];
	/* Other processes write there too, so each write holds only a few whole lines. */
	bool is_shared;
	bool has_reported_failure;
};

void log_file_use_stdout(struct log_file *file);
void log_file_append_to(struct log_file *file, const char *path);

/*
 * Opens @path and empties it. Three kinds of monitor add a suffix to the name instead: that of a
 * rank other than the first, one that was started by another monitor's program, and one that finds
 * the file in use.
 */
void log_file_replace(struct log_file *file, const char *path);

void log_file_print(struct log_file *file, const char *format, ...) __printf(2, 3);
void log_file_end_line(struct log_file *file);
void log_file_flush(struct log_file *file);
void log_file_close(struct log_file *file);

#endif /* PERFVAR_COMPAT_URJA_LOG_FILE_H */
