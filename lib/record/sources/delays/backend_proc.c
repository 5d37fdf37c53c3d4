// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes do without events, for a user whom perf refuses. /proc tells how long each thread has run
 * and has waited for a CPU between two samples, and for the rest of that time it was blocked.
 */

#include <sys/param.h>
#include <unistd.h>

#include "record/sources/delays/delays.h"

/* The totals in /proc lag by up to a tick, so shorter intervals would be mostly error. */
#define MIN_INTERVAL_NS (50 * NS_PER_MS)
#define MIN_BLOCKED_PART 10
/* Each thread costs two small reads at each sample. */
#define MAX_THREADS 128

static int probe(void)
{
	struct task_schedule schedule;

	return task_read_schedule(&schedule, getpid(), getpid());
}

static void add_delays(struct delays *delays, struct delayed_thread *thread,
		       struct task_schedule grown, uint64_t now_ns)
{
	uint64_t span_ns = now_ns - thread->schedule_ns;
	struct task_status status;
	struct delay delay;

	if (!grown.running_ns || task_read_status(&status, thread->id.pid, thread->id.tid))
		return;
	delay = (struct delay){ thread->schedule_ns, now_ns,	 grown.waiting_ns, thread->id.tid,
				status.cpu,	     DELAY_TASK, DELAY_SAMPLED };
	delays_hold(delays, delay, delay.begin_ns, delay.lost_ns, false);

	delay.kind = DELAY_WAIT;
	delay.lost_ns = span_ns - MIN(span_ns, grown.running_ns + grown.waiting_ns);
	if (thread->seen_ns >= delay.begin_ns) {
		delay.name = thread->seen_call;
		delay.detail = thread->seen_file;
		delays->nr_seen_waits++;
	}
	if (delay.lost_ns < span_ns / MIN_BLOCKED_PART)
		return;
	delays->unnamed_ns += delay.name ? 0 : delay.lost_ns;
	delays->waited_until_ns = now_ns;
	delays_log(delays, thread, &delay);
}

static void read_threads(struct delays *delays, uint64_t now_ns)
{
	size_t count = 0;

	thread_set_for_each(struct delayed_thread, thread, &delays->threads) {
		struct task_schedule now, before = thread->schedule;

		if (thread->ring.page || count++ >= MAX_THREADS ||
		    now_ns < thread->schedule_ns + MIN_INTERVAL_NS ||
		    task_read_schedule(&now, thread->id.pid, thread->id.tid))
			continue;
		if (thread->schedule_ns && now.running_ns >= before.running_ns)
			add_delays(delays, thread,
				   (struct task_schedule){ now.running_ns - before.running_ns,
							   now.waiting_ns - before.waiting_ns },
				   now_ns);
		thread->schedule = now;
		thread->schedule_ns = now_ns;
	}
}

const struct delays_backend proc_backend = {
	.name = "proc",
	.probe = probe,
	.read = read_threads,
};
