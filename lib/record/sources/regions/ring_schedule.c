// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Chooses for each ring among three ways: its thread wakes the recorder, the recorder follows a
 * fast thread at a steady pace, or the recorder polls on a timer.
 */

#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/file.h"
#include "platform/loop.h"
#include "record/sources/regions/ring_schedule.h"

/*
 * No thread writes a row in under 30 ns, so at 12 ns a row a polled ring is at most 40% full
 * when next seen. One that is filling is polled four times as often.
 */
#define IDLE_POLL_NS_PER_ROW 12
#define BUSY_POLL_NS_PER_ROW 3
#define MIN_POLL_NS 50000
/*
 * A ring that is emptier than this fraction waits for the next sample, which gives larger blocks.
 */
#define DRAIN_AT_FRACTION 64

#define FIRST_WAKE_ROWS 4096
/* A fast thread is followed in steps of this many rows, which stay in the cache. */
#define FOLLOW_ROWS 8192
/* A thread wakes us while it still has room for this many rows, or for 7/8 of a smaller ring. */
#define HEADROOM_ROWS (3U << 17)
/* A ring grows to spare wake-ups only if it could then last this long. */
#define WANTED_REST_NS (100 * NS_PER_MS)

/* A program that enters a sandbox usually does so at its start, but some do so later. */
#define FIRST_SANDBOX_CHECK_NS (10 * NS_PER_MS)
#define SANDBOX_CHECK_NS NS_PER_S
/* Machines with thousands of CPUs or groups have long lines in a task's status. */
#define STATUS_SIZE 16384

/* Returns the seccomp mode plus the number of filters. Older kernels do not show that number. */
static long seccomp_level(const char *status)
{
	static const char *const labels[] = { "\nSeccomp:", "\nSeccomp_filters:" };
	long level = 0;

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++) {
		const char *line = strstr(status, labels[i]);

		level += line ? strtol(line + strlen(labels[i]), NULL, 10) : 0;
	}
	return level;
}

/* A seccomp filter that we do not share may kill the thread for the system call that wakes us. */
static bool may_be_sandboxed(const struct ring_reader *reader)
{
	char status[STATUS_SIZE];
	long level;

	/* The thread may have ended, or know its id from another PID namespace. */
	if (file_read(status, sizeof(status), "/proc/%d/task/%u/status", reader->pid,
		      PERFVAR_LOAD(reader->ring->tid)) &&
	    file_read(status, sizeof(status), "/proc/%d/status", reader->pid))
		return true;

	level = seccomp_level(status);
	return level && (file_read(status, sizeof(status), "/proc/self/status") ||
			 level != seccomp_level(status));
}

static uint64_t most_wake_rows(const struct mapped_ring *ring)
{
	uint64_t nr_rows = ring->reader.nr_rows;

	return nr_rows - MIN(HEADROOM_ROWS, nr_rows - nr_rows / 8);
}

static void set_wake_rows(struct mapped_ring *ring, uint64_t rows)
{
	ring->wake_rows = MIN(rows, most_wake_rows(ring));
	/* A thread that we follow need wake us only if we fall far behind. */
	PERFVAR_RELEASE(ring->reader.ring->wake_rows,
			rows && ring->follow_ns ? most_wake_rows(ring) : ring->wake_rows);
}

static void check_sandbox(struct mapped_ring *ring, uint64_t now_ns)
{
	/*
	 * The first check waits for the thread to finish its set-up, which can take long with
	 * counters. The thread cannot enter a sandbox before that.
	 */
	if (!ring->next_sandbox_check_ns || !PERFVAR_LOAD(ring->reader.ring->tid))
		ring->next_sandbox_check_ns = now_ns + FIRST_SANDBOX_CHECK_NS;
	if (now_ns < ring->next_sandbox_check_ns)
		return;

	ring->next_sandbox_check_ns = now_ns + SANDBOX_CHECK_NS;
	set_wake_rows(ring, may_be_sandboxed(&ring->reader) ? 0 :
			    ring->wake_rows		    ?:
							      FIRST_WAKE_ROWS);
}

void ring_schedule_drain(struct mapped_ring *ring, uint64_t now_ns)
{
	if (ring->wake_rows && ring_reader_waiting(&ring->reader))
		check_sandbox(ring, now_ns);
	ring_reader_drain(&ring->reader);
	ring->drained_ns = now_ns;
}

/*
 * A larger ring spares wake-ups, but its thread pays for the page faults. If the thread is too fast
 * for any ring to last, and we are not taking its CPU, it is cheaper for it that we follow it.
 */
static void drain_and_adapt(struct mapped_ring *ring, uint64_t waiting, uint64_t now_ns)
{
	double ns_per_row = (double)(now_ns - ring->drained_ns) / (double)MAX(waiting, 1);
	bool is_fast = ns_per_row * (double)most_wake_rows(ring) < WANTED_REST_NS;
	uint64_t wake_rows = ring->wake_rows;
	bool has_woken = !ring->follow_ns;

	ring_schedule_drain(ring, now_ns);
	ring->follow_ns = 0;
	if (is_fast && most_wake_rows(ring) > FOLLOW_ROWS &&
	    ring->reader.last_cpu != sched_getcpu())
		ring->follow_ns = now_ns + (uint64_t)(ns_per_row * FOLLOW_ROWS);
	ring->reader.evicts_rows = ring->follow_ns && ring->reader.context->is_zen;
	if (has_woken && !ring->follow_ns)
		wake_rows = 2 * MAX(wake_rows, (uint64_t)(WANTED_REST_NS / MAX(ns_per_row, 1)));
	set_wake_rows(ring, wake_rows);
}

static uint64_t poll_by_timer(struct mapped_ring *ring, uint64_t waiting, uint64_t now_ns)
{
	uint64_t nr_rows = ring->reader.nr_rows, ns_per_row = IDLE_POLL_NS_PER_ROW;

	if (waiting > nr_rows / DRAIN_AT_FRACTION) {
		ring_schedule_drain(ring, now_ns);
		ns_per_row = BUSY_POLL_NS_PER_ROW;
	}
	return now_ns + MAX(nr_rows * ns_per_row, MIN_POLL_NS);
}

uint64_t ring_schedule_poll(struct mapped_ring *ring, bool can_wake, uint64_t now_ns)
{
	uint64_t waiting = ring_reader_waiting(&ring->reader);

	if (can_wake && !ring->wake_rows)
		check_sandbox(ring, now_ns);
	if (ring->wake_rows &&
	    (ring->follow_ns ? now_ns >= ring->follow_ns : waiting >= ring->wake_rows))
		drain_and_adapt(ring, waiting, now_ns);

	if (!ring->wake_rows)
		return poll_by_timer(ring, ring_reader_waiting(&ring->reader), now_ns);
	return ring->follow_ns ?: LOOP_NEVER;
}
