/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file or a stream that the monitor writes lines to. A failure is one message. */
#ifndef PERFVAR_COMPAT_URJA_LOG_FILE_H
#define PERFVAR_COMPAT_URJA_LOG_FILE_H

#include <limits.h>

#include "runfile/write/output.h"

/* A zeroed one discards what it is given. */
struct sink {
	struct output output;
	char path[PATH_MAX];
	/* Others write there too, so each write is a few whole lines. */
	bool is_shared;
	bool has_complained;
};

void sink_use_stdout(struct sink *sink);
void sink_append_to(struct sink *sink, const char *path);

/*
 * Empties the file first. A rank other than the first, a monitor that another one's program
 * has started, and one that finds the file in use, each take a name of their own instead.
 */
void sink_replace(struct sink *sink, const char *path);

void sink_print(struct sink *sink, const char *format, ...) __printf(2, 3);
void sink_end_line(struct sink *sink);
void sink_flush(struct sink *sink);
void sink_close(struct sink *sink);

#endif /* PERFVAR_COMPAT_URJA_LOG_FILE_H */
