/* SPDX-License-Identifier: MIT */
/* One number in one file. */
#ifndef PERFVAR_RUNTIME_METRICS_METRIC_H
#define PERFVAR_RUNTIME_METRICS_METRIC_H

#include "runtime/metrics/spec.h"

#define METRIC_EXCERPT_SIZE 24

enum metric_state {
	/* This round has not come to it yet. */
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
	/* The specification's, or a file that its wildcards match. */
	char *path;
	/* Others are not read. */
	bool is_active;

	enum metric_state state;
	struct metric_value value, base;
	bool has_base;

	/* Of the rows that count for it, in this round. */
	uint64_t rows_seen;
	/* What the states need to explain themselves. */
	uint64_t row, columns_seen;
	int file_error;
	const char *complaint;
	char excerpt[METRIC_EXCERPT_SIZE];
};

/* Of its values, once a difference is taken or a factor applied. */
enum metric_kind metric_kind(const struct metric *metric);

/* For a pending metric: its row, or any row if it has a key. */
void metric_offer_row(struct metric *metric, uint64_t row, const char *text, const char *end);

void metric_take_bytes(struct metric *metric, const void *bytes);

/* Why its value is not known, with the file and the place. */
void metric_explain(const struct metric *metric, struct error *why);

#endif /* PERFVAR_RUNTIME_METRICS_METRIC_H */
