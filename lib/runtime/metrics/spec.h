/* SPDX-License-Identifier: MIT */
/* [NAME:][TYPE@]PATH+[PARAMETER;...], as Documentation/man/perfvar-metrics.rst has it. */
#ifndef PERFVAR_RUNTIME_METRICS_SPEC_H
#define PERFVAR_RUNTIME_METRICS_SPEC_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "runtime/metrics/value.h"

#define METRIC_MAX_SPEC 4096

struct metric_spec {
	/* One allocation, which the other strings are parts of. Those not given are empty. */
	char *strings;
	const char *name, *path, *key, *unit;
	size_t key_length;
	const struct metric_type *type;
	/* With a key, @row counts only the rows that start with it. */
	uint64_t row, column, offset;
	bool has_column;
	/* Zero makes the whole row one column. */
	char separator;
	bool is_delta, is_point;
	/* Zero if there is none. */
	double factor;
};

/* What is wrong, or doubtful, and at which bytes of the text. */
struct metric_fault {
	struct error why;
	size_t start, length;
};

/* Fails with -EINVAL or -ENOMEM. After success, a @fault with a length is a warning. */
int metric_spec_parse(struct metric_spec *spec, const char *text, struct metric_fault *fault);

/* The length of the first of a list between commas. "s=," does not end one. */
size_t metric_spec_length(const char *list);

/* The cause, the text, and a mark under the fault, on three lines. Returns memory to free(). */
char *metric_fault_show(const struct metric_fault *fault, const char *text);

#endif /* PERFVAR_RUNTIME_METRICS_SPEC_H */
