/* SPDX-License-Identifier: MIT */
/* The specification of a metric: [NAME:][TYPE@]PATH+[PARAMETER;...]. See perfvar-metrics(1). */
#ifndef PERFVAR_RUNTIME_METRICS_SPEC_H
#define PERFVAR_RUNTIME_METRICS_SPEC_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "runtime/metrics/value.h"

#define METRIC_MAX_SPEC 4096

struct metric_spec {
	/* One allocation that holds all the other strings. A string that was not given is empty. */
	char *strings;
	const char *name, *path, *key, *unit;
	size_t key_length;
	const struct metric_type *type;
	/* With a key, @row counts only the rows that start with it. */
	uint64_t row, column, offset;
	bool has_column;
	/* A zero separator makes the whole row one column. */
	char separator;
	bool is_delta, is_point;
	/* The factor is zero if none was given. */
	double factor;
};

/* What is wrong or doubtful in a specification, and at which of its bytes. */
struct metric_fault {
	struct error why;
	size_t start, length;
};

/* Returns 0, -EINVAL or -ENOMEM. After success, a @fault whose length is not zero is a warning. */
int metric_spec_parse(struct metric_spec *spec, const char *text, struct metric_fault *fault);

/* Returns the length of the first specification in a list with commas. "s=," does not end one. */
size_t metric_spec_length(const char *list);

/* Returns three lines to free(): the cause, the @text, and a mark under the fault. */
char *metric_fault_show(const struct metric_fault *fault, const char *text);

#endif /* PERFVAR_RUNTIME_METRICS_SPEC_H */
