/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file or a stream that the monitor writes lines to. A failure is one message. */
#ifndef PERFVAR_COMPAT_URJA_LOG_FILE_H
#define PERFVAR_COMPAT_URJA_LOG_FILE_H

#include <limits.h>

#include "runfile/write/output.h"

/* A zeroed one discards what it is given. */
struct log_file {
	struct output output;
	char path[PATH_MAX];
	/* Others write there too, so each write is a few whole lines. */
	bool is_shared;
	bool has_reported_failure;
};

void log_file_use_stdout(struct log_file *file);
void log_file_append_to(struct log_file *file, const char *path);

/*
 * Empties the file first. A rank other than the first, a monitor that another one's program
 * has started, and one that finds the file in use, each take a name of their own instead.
 */
void log_file_replace(struct log_file *file, const char *path);

void log_file_print(struct log_file *file, const char *format, ...) __printf(2, 3);
void log_file_end_line(struct log_file *file);
void log_file_flush(struct log_file *file);
void log_file_close(struct log_file *file);

#endif /* PERFVAR_COMPAT_URJA_LOG_FILE_H */
