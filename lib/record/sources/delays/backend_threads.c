// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes the events from perf's records of each thread's own switches, which any user may have. They
 * do not name the other task, but they do show the turns of the job's threads and of this process.
 */

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "record/sources/delays/delays.h"
#include "runtime/core/event.h"

/* The rings share the user's locked memory with those of libperfvar, which matter more. */
#define RING_SIZE (32UL << 10)
#define MIN_RINGS 16
#define RINGS_PER_CPU 4

struct switch_record {
	struct perf_event_header header;
	uint64_t time_ns;
	uint32_t cpu, reserved;
};

static struct perf_event_attr switch_attr(void)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
		.sample_id_all = 1,
		.context_switch = 1,
		.exclude_kernel = 1,
	};
}

static int probe(void)
{
	struct perf_event_attr attr = switch_attr();
	int fd = perfvar_perf_open(&attr, 0, -1, -1);

	return fd < 0 ? fd : close(fd);
}

static int open_ring(struct delayed_thread *thread)
{
	struct perf_event_attr attr = switch_attr();

	return perf_ring_open(&thread->ring, &attr, thread->id.tid, -1, RING_SIZE, 0);
}

/* This backend's state is the thread of this process. */
static int open_own(struct delays *delays)
{
	struct delayed_thread *own = calloc(1, sizeof(*own));

	if (!own)
		return -ENOMEM;
	delays->backend_state = own;
	own->id = (struct job_thread){ getpid(), getpid() };
	open_ring(own);
	return 0;
}

static void add_thread(struct delays *delays, struct delayed_thread *thread)
{
	size_t limit = MAX(MIN_RINGS, RINGS_PER_CPU * cpu_set_count(&delays->cpus));

	if (delays->threads.threads.count <= limit)
		open_ring(thread);
}

static void read_thread(struct delays *delays, struct delayed_thread *thread, uint64_t now_ns)
{
	struct perfvar_sched_task task = { thread->id.pid, thread->id.tid };
	const struct perf_event_header *header = perf_ring_peek(&thread->ring);
	struct perfvar_sched_event event;

	/* A thread that has ended since the last sample keeps the name that it had then. */
	if (header &&
	    !file_read(task.name, sizeof(task.name), "/proc/%d/task/%d/comm", task.pid, task.tid))
		memcpy(thread->name, task.name, sizeof(task.name));
	memcpy(task.name, thread->name, sizeof(task.name));

	for (; header;
	     perf_ring_consume(&thread->ring, header), header = perf_ring_peek(&thread->ring)) {
		const struct switch_record *record = (const void *)header;

		if (header->type == PERF_RECORD_LOST)
			delays_queue_gap(delays, thread->schedule_ns);
		if (header->type != PERF_RECORD_SWITCH)
			continue;
		if (perf_ring_time_ns(record->time_ns) > now_ns)
			return;

		thread->schedule_ns = perf_ring_time_ns(record->time_ns);
		event = (struct perfvar_sched_event){ thread->schedule_ns, .cpu = record->cpu,
						      .number = DELAYS_UNKNOWN_CALL };
		if (header->misc & PERF_RECORD_MISC_SWITCH_OUT)
			event.task = task;
		else
			event.other = task;
		if (event.task.tid && !(header->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT))
			event.type = PERFVAR_SCHED_BLOCK;
		delays_queue(delays, &event);
	}
}

/* A thread that has got no ring is followed through /proc. */
static void read_threads(struct delays *delays, uint64_t now_ns)
{
	thread_set_for_each(struct delayed_thread, thread, &delays->threads)
		read_thread(delays, thread, now_ns);
	read_thread(delays, delays->backend_state, now_ns);
	delays_track_queue(delays);
	proc_backend.read(delays, now_ns);
}

static void close_own(struct delays *delays)
{
	struct delayed_thread *own = delays->backend_state;

	if (own)
		perf_ring_close(&own->ring);
	free(own);
}

const struct delays_backend threads_backend = {
	.name = "perf_threads",
	.probe = probe,
	.open = open_own,
	.add_thread = add_thread,
	.read = read_threads,
	.close = close_own,
};
