/* SPDX-License-Identifier: MIT */
/* A file metric is one number in one file. Reading all metrics once is called a round. */
#ifndef PERFVAR_RUNTIME_METRICS_METRIC_H
#define PERFVAR_RUNTIME_METRICS_METRIC_H

#include "runtime/metrics/spec.h"

#define METRIC_EXCERPT_SIZE 24

enum metric_state {
	/* The current round has not reached the metric yet. */
	METRIC_PENDING,
	METRIC_KNOWN,
	METRIC_NO_FILE,
	METRIC_NO_ROW,
	METRIC_NO_COLUMN,
	METRIC_NO_BYTES,
	METRIC_BAD_NUMBER,
};

struct metric {
	struct metric_spec spec;
	char *name;
	/* The path in the specification, or one of the files that its wildcards match. */
	char *path;
	/* Only active metrics are read. */
	bool is_active;

	enum metric_state state;
	struct metric_value value, base;
	bool has_base;

	/* The rows seen in this round. With a key, only those that start with it count. */
	uint64_t rows_seen;
	/* Details for metric_explain(). */
	uint64_t row, columns_seen;
	int file_error;
	const char *complaint;
	char excerpt[METRIC_EXCERPT_SIZE];
};

/* Returns the kind of the metric's values, after any difference or factor is applied. */
enum metric_kind metric_kind(const struct metric *metric);

/* Offers a pending metric the row with its number or, if the metric has a key, any row. */
void metric_offer_row(struct metric *metric, uint64_t row, const char *text, const char *end);

void metric_take_bytes(struct metric *metric, const void *bytes);

/* Sets @why to the reason that the value is not known, with the file and the place in it. */
void metric_explain(const struct metric *metric, struct error *why);

#endif /* PERFVAR_RUNTIME_METRICS_METRIC_H */
