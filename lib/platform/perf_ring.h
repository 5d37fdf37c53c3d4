/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A perf event with a ring of records, whose times are on the run's clock. */
#ifndef PERFVAR_PLATFORM_PERF_RING_H
#define PERFVAR_PLATFORM_PERF_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A zeroed ring is closed. */
struct perf_ring {
	int fd;
	struct perf_event_mmap_page *page;
};

/*
 * Opens the event @attr for @tid or @cpu, with a ring of @size bytes, which is a power of two. If
 * locked memory is short, the ring may be as small as @least_size. Fails with a negative errno.
 */
int perf_ring_open(struct perf_ring *ring, struct perf_event_attr *attr, pid_t tid, int cpu,
		   size_t size, size_t least_size);
void perf_ring_close(struct perf_ring *ring);

/* Opens a further event that writes to @ring, and returns its descriptor or a negative errno. */
int perf_ring_add(const struct perf_ring *ring, struct perf_event_attr *attr, pid_t tid, int cpu);

/*
 * Opens an event whose times are on the run's clock, as the members of such an event's group must.
 */
int perf_open_on_clock(struct perf_event_attr *attr, pid_t tid, int cpu, int group_fd);

/* Returns the oldest record, or null. The record is valid until the next call for any ring. */
const struct perf_event_header *perf_ring_peek(const struct perf_ring *ring);

/* Gives the room of that record back to the kernel. */
void perf_ring_consume(const struct perf_ring *ring, const struct perf_event_header *record);

/* Converts a time of the initial time namespace, as perf and the module give it, to ours. */
uint64_t perf_ring_time_ns(uint64_t kernel_ns);

#endif /* PERFVAR_PLATFORM_PERF_RING_H */
