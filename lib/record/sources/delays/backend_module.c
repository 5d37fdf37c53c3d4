// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes the events from the module's scheduling log. */

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "platform/device.h"
#include "record/sources/delays/delays.h"

/* The log has room for this many events for each CPU that the job may use. */
#define EVENTS_PER_CPU 4096
#define BATCH 256

struct module_log {
	int fd;
	struct perfvar_sched_event events[BATCH];
};

static int probe(void)
{
	struct perfvar_info info;

	return module_offers(&info, PERFVAR_FEATURE_SCHED_LOG, PERFVAR_RIGHT_MEASURE);
}

static int open_log(struct delays *delays)
{
	struct module_log *log = malloc(sizeof(*log));

	if (!log)
		return -ENOMEM;
	delays->backend_state = log;
	delays->has_interrupts = true;
	log->fd = module_open();
	return MIN(log->fd, 0);
}

static void add_thread(struct delays *delays, struct delayed_thread *thread)
{
	const struct module_log *log = delays->backend_state;
	struct perfvar_follow_request request = {
		.size = sizeof(request),
		.pid = thread->id.pid,
		.nr_events = MIN(EVENTS_PER_CPU * (1 + cpu_set_count(&delays->cpus)),
				 PERFVAR_MAX_SCHED_EVENTS),
	};

	/* A process that has ended has no memory any more, for which the module says EPERM. */
	if (ioctl(log->fd, PERFVAR_IOC_FOLLOW_PROCESS, &request) && errno != ESRCH) {
		int err = -errno;

		if (task_is_alive(thread->id.pid, thread->id.pid))
			notes_add(delays->sampler->missing, NOTE_ABSENT, DELAYS_SOME_THREADS,
				  "the module would not follow process %d: %s", thread->id.pid,
				  strerror(-err));
	}
}

static void read_log(struct delays *delays, uint64_t now_ns)
{
	struct module_log *log = delays->backend_state;
	struct perfvar_sched_reading reading = { sizeof(reading), 0, (uintptr_t)log->events,
						 sizeof(*log->events) };

	do {
		reading.nr_events = BATCH;
		if (ioctl(log->fd, PERFVAR_IOC_READ_SCHED_LOG, &reading))
			return;
		for (size_t i = 0; i < reading.nr_events; i++) {
			log->events[i].time_ns = perf_ring_time_ns(log->events[i].time_ns);
			delays_track(delays, &log->events[i]);
		}
	} while (reading.nr_events == BATCH && log->events[BATCH - 1].time_ns < now_ns);
}

static void close_log(struct delays *delays)
{
	struct module_log *log = delays->backend_state;

	if (log && log->fd >= 0)
		close(log->fd);
	free(log);
}

const struct delays_backend module_backend = {
	.name = "module",
	.is_exact = true,
	.probe = probe,
	.open = open_log,
	.add_thread = add_thread,
	.read = read_log,
	.close = close_log,
};
