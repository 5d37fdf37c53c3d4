/* SPDX-License-Identifier: GPL-2.0-or-later */
/* File metrics as CSV. */
#ifndef PERFVAR_RECORD_SOURCES_METRIC_LOG_H
#define PERFVAR_RECORD_SOURCES_METRIC_LOG_H

#include <jansson.h>

#include "base/notes.h"
#include "runfile/write/output.h"
#include "runtime/metrics/set.h"

struct metric_log {
	struct metric_set *set;
	/* For the manifest. Each metric's "column" is its heading, and is like no other. */
	json_t *description;
	struct notes *missing;
	bool has_note[METRIC_SET_MAX];

	/* The caller sets these before the header is written. */
	struct output *output;
	bool is_timeless;
};

/* Fails if the header would be too long to read back. */
int metric_log_open(struct metric_log *log, struct metric_set *set, struct notes *missing,
		    struct error *error);
void metric_log_close(struct metric_log *log);

/* One round. A metric's first gap gets a note. */
void metric_log_read(struct metric_log *log);

void metric_log_header(struct metric_log *log);
void metric_log_row(struct metric_log *log, uint64_t time_ns);

void metric_note_absent(struct notes *notes, const char *name, const char *why);

#endif /* PERFVAR_RECORD_SOURCES_METRIC_LOG_H */
