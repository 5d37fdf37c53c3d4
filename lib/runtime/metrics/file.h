/* SPDX-License-Identifier: MIT */
/* Reads one file for all of its metrics, and no further than they need. */
#ifndef PERFVAR_RUNTIME_METRICS_FILE_H
#define PERFVAR_RUNTIME_METRICS_FILE_H

#include <sys/types.h>

#include "base/array.h"
#include "runtime/metrics/metric.h"

struct metric_file {
	const char *path;
	DECLARE_ARRAY(struct metric *, metrics);
	/* Negative while it is closed. */
	int fd;
	dev_t device;
	ino_t inode;
	bool is_regular;
	/* The kernel's own files are never replaced, which saves looking. */
	bool is_kernels;
	/* That this round has come to. */
	uint64_t nr_rows;
};

/* One serves any number of files. Zero it to start, and free() its bytes. */
struct metric_buffer {
	char *bytes;
	size_t size;
};

/* Leaves each active metric with a value, or with the reason for having none. */
void metric_file_read(struct metric_file *file, struct metric_buffer *buffer);

void metric_file_close(struct metric_file *file);

const char *metric_file_strerror(int err);

#endif /* PERFVAR_RUNTIME_METRICS_FILE_H */
