/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Prints file metrics as they are read, with no command and no run folder, for "perfvar metrics".
 */
#ifndef PERFVAR_RECORD_METRIC_STREAM_H
#define PERFVAR_RECORD_METRIC_STREAM_H

#include <stdbool.h>

#include "base/error.h"
#include "runtime/metrics/set.h"

struct metric_stream {
	struct metric_set set;
	uint64_t interval_ns, nr_rows;
	/* Rows of CSV have no time column. */
	bool is_timeless;
	/* Each row is a JSON object on a line of its own. */
	bool as_json;
	/* Tells the user why a value is missing, once for each metric. */
	void (*warn)(const char *message);
};

/*
 * Writes the rows to @fd, which stays open. Fails with -E2BIG if the names of the metrics are too
 * long. If a metric cannot be read for the first row, it warns, writes nothing, and fails with
 * -ENODATA. A failed write gives -EIO, with its cause as the text.
 */
int metric_stream_print(struct metric_stream *stream, int fd, struct error *error);

#endif /* PERFVAR_RECORD_METRIC_STREAM_H */
