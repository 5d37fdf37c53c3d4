/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a set of file metrics, and writes their values as CSV. */
#ifndef PERFVAR_RECORD_SOURCES_METRIC_LOG_H
#define PERFVAR_RECORD_SOURCES_METRIC_LOG_H

#include <jansson.h>

#include "base/notes.h"
#include "runfile/write/output.h"
#include "runtime/metrics/set.h"

struct metric_log {
	struct metric_set *set;
	/*
	 * The metrics as the manifest lists them. Each has a unique "column", which is its heading.
	 */
	json_t *description;
	struct notes *missing;
	bool has_note[METRIC_SET_MAX];

	/* The caller sets these before the header is written. */
	struct output *output;
	bool is_timeless;
};

/*
 * Chooses the headings. Fails with -E2BIG if the header would be too long to read back. Call
 * metric_log_close() even after a failure.
 */
int metric_log_open(struct metric_log *log, struct metric_set *set, struct notes *missing,
		    struct error *error);
void metric_log_close(struct metric_log *log);

/* Reads each metric once. The first time that a metric has no value, it gets a note. */
void metric_log_read(struct metric_log *log);

void metric_log_header(struct metric_log *log);
void metric_log_row(struct metric_log *log, uint64_t time_ns);

/* Adds a note that the metric @name cannot be read. */
void metric_note_absent(struct notes *notes, const char *name, const char *why);

#endif /* PERFVAR_RECORD_SOURCES_METRIC_LOG_H */
