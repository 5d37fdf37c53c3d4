/* SPDX-License-Identifier: MIT */
/* Metrics that are read together. A zeroed set is empty. */
#ifndef PERFVAR_RUNTIME_METRICS_SET_H
#define PERFVAR_RUNTIME_METRICS_SET_H

#include "runtime/metrics/file.h"

#define METRIC_SET_MAX 1024

struct metric_set {
	DECLARE_ARRAY(struct metric *, metrics);
	DECLARE_ARRAY(struct metric_file, files);
	struct metric_buffer buffer;
};

/*
 * Adds an active metric for each file that one specification or preset names. Fails with
 * -EINVAL for a bad one, -ENOENT if its wildcards match nothing, -E2BIG or -ENOMEM.
 * After success, a @fault with a length is a warning.
 */
int metric_set_add(struct metric_set *set, const char *text, struct metric_fault *fault);

/* One round. */
void metric_set_read(struct metric_set *set);

/* Reads only the file of @metric. */
void metric_set_read_one(struct metric_set *set, const struct metric *metric);

void metric_set_free(struct metric_set *set);

#endif /* PERFVAR_RUNTIME_METRICS_SET_H */
