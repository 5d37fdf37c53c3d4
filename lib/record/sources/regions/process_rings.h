/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rings that one process has offered: maps them as they appear, and tells when they end. */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_PROCESS_RINGS_H
#define PERFVAR_RECORD_SOURCES_REGIONS_PROCESS_RINGS_H

#include <sys/queue.h>

#include "record/sources/regions/ring_reader.h"

struct mapped_ring {
	struct ring_reader reader;
	/* The collector keeps its schedule here. @follow_ns is when a fast thread is next due. */
	uint64_t wake_rows, follow_ns, drained_ns, next_sandbox_check_ns;
};

struct process_rings {
	LIST_ENTRY(process_rings) node;
	struct ring_context *context;
	pid_t pid;
	struct ring_names names;
	DECLARE_ARRAY(struct mapped_ring, rings);

	/* The rest is for version 2. In version 1 @file is null, and there is one ring. */
	struct perfvar_ring_file *file;
	/* The page at which the next ring starts, and the bytes from there to the file's end. */
	void *next;
	uint64_t bytes_left;
	/* An opening of the file that does not share the program's lock, or -1. */
	int lock_fd;
};

/* @memfd stays the caller's. Call process_rings_close() also after a failure. */
int process_rings_open(struct process_rings *process, struct ring_context *context, int memfd,
		       uint32_t version, pid_t pid);
void process_rings_close(struct process_rings *process);

/* Maps the rings that threads have added. */
int process_rings_map_new(struct process_rings *process);

/* After an exit or an exec, nothing more can be written. Without @lock_fd, only an exit shows. */
bool process_rings_have_ended(const struct process_rings *process);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_PROCESS_RINGS_H */
