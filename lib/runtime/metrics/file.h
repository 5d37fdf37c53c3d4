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
	/* The descriptor, which is negative while the file is closed. */
	int fd;
	dev_t device;
	ino_t inode;
	bool is_regular;
	/* Files in /proc and /sys are never replaced, which saves a stat() in each round. */
	bool is_kernel_file;
	/* The number of rows that this round has read so far. */
	uint64_t nr_rows;
};

/* A read buffer, which any number of files can share. Zero it first, and free() its bytes. */
struct metric_buffer {
	char *bytes;
	size_t size;
};

/* Leaves each active metric of @file with a value, or with the reason why it has none. */
void metric_file_read(struct metric_file *file, struct metric_buffer *buffer);

void metric_file_close(struct metric_file *file);

/* Like strerror(), for the negative errno in a metric's file_error. */
const char *metric_file_strerror(int err);

#endif /* PERFVAR_RUNTIME_METRICS_FILE_H */
