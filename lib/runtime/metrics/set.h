/* SPDX-License-Identifier: MIT */
/* A set of metrics that are read together. A zeroed set is empty. */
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
 * Adds an active metric for each file that the specification or preset @text names. Returns 0,
 * -EINVAL if @text is wrong, -ENOENT if its wildcards match nothing, -E2BIG if the set is full, or
 * -ENOMEM. After success, a @fault whose length is not zero is a warning.
 */
int metric_set_add(struct metric_set *set, const char *text, struct metric_fault *fault);

/* Reads every active metric once. */
void metric_set_read(struct metric_set *set);

/* Reads only the file of @metric. */
void metric_set_read_one(struct metric_set *set, const struct metric *metric);

void metric_set_free(struct metric_set *set);

#endif /* PERFVAR_RUNTIME_METRICS_SET_H */
