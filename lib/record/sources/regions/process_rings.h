/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Maps the rings that one process has offered as they appear, and tells when the process has ended.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_PROCESS_RINGS_H
#define PERFVAR_RECORD_SOURCES_REGIONS_PROCESS_RINGS_H

#include <sys/queue.h>

#include "record/sources/regions/ring_reader.h"

struct mapped_ring {
	struct ring_reader reader;
	/*
	 * These belong to ring_schedule.c. @follow_ns is the time at which the ring of a fast
	 * thread is next drained, and is zero for other threads.
	 */
	uint64_t wake_rows, follow_ns, drained_ns, next_sandbox_check_ns;
};

struct process_rings {
	LIST_ENTRY(process_rings) node;
	struct ring_context *context;
	pid_t pid;
	struct ring_names names;
	DECLARE_ARRAY(struct mapped_ring, rings);

	/*
	 * The remaining members are for version 2 of the protocol. In version 1, @file is null and
	 * there is one ring.
	 */
	struct perfvar_ring_file *file;
	/* The page at which the next ring starts, and the bytes from there to the file's end. */
	void *next;
	uint64_t bytes_left;
	/* A second open file for the rings, which does not share the program's lock, or -1. */
	int lock_fd;
};

/*
 * Maps the rings in @memfd, which stays the caller's. Call process_rings_close() even after a
 * failure.
 */
int process_rings_open(struct process_rings *process, struct ring_context *context, int memfd,
		       uint32_t version, pid_t pid);
void process_rings_close(struct process_rings *process);

/* Maps the rings that threads have added. */
int process_rings_map_new(struct process_rings *process);

/*
 * Returns true once the process has exited or executed another program, and so writes no more.
 * Without @lock_fd, only an exit is noticed.
 */
bool process_rings_have_ended(const struct process_rings *process);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_PROCESS_RINGS_H */
