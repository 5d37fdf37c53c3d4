// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * perf's task records serve as the signal, and are never read. An inherited event
 * can have a ring only if it is tied to a CPU, so there is one for each CPU that
 * the job starts out with.
 */

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sampler/doorbell.h"
#include "sampler/perf.h"

#define RING_PAGES 2UL
#define WATCHED_EVENTS (EPOLLIN | EPOLLONESHOT)

static void cpu_rang(struct watch *watch, uint32_t events)
{
	struct doorbell_cpu *cpu = container_of(watch, struct doorbell_cpu, watch);

	cpu->doorbell->rang = true;
	/* perf hangs up for good when it lets go of the job, as at a setuid exec. */
	if (events & EPOLLHUP)
		cpu->doorbell->hears_everything = false;
	else
		cpu->fired = true;
}

static bool add_cpu(struct doorbell *doorbell, pid_t pid, int cpu_number)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = 1,
		.inherit = 1,
		.task = 1,
		.comm = 1,
		.watermark = 1,
		.wakeup_watermark = 1,
	};
	int fd = perfvar_perf_open(&attr, pid, cpu_number, -1);
	struct doorbell_cpu *cpu;

	if (fd < 0)
		return false;

	cpu = array_push(&doorbell->cpus);
	if (!cpu) {
		close(fd);
		return false;
	}
	cpu->watch = (struct watch){ fd, cpu_rang };
	cpu->doorbell = doorbell;
	/* A read-only ring overwrites itself, so it never fills. */
	cpu->ring = mmap(NULL, RING_PAGES * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	return cpu->ring != MAP_FAILED;
}

void doorbell_open(struct doorbell *doorbell, struct loop *loop, pid_t pid)
{
	long listening = 0;
	cpu_set_t allowed;

	*doorbell = (struct doorbell){ .loop = loop };
	if (sched_getaffinity(pid, sizeof(allowed), &allowed))
		return;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &allowed) && !add_cpu(doorbell, pid, cpu))
			break;

	/* Only now, since the array moves as it grows. */
	array_for_each(cpu, &doorbell->cpus)
		if (cpu->ring != MAP_FAILED && !loop_add(loop, &cpu->watch, WATCHED_EVENTS))
			listening++;
	doorbell->hears_everything = listening == sysconf(_SC_NPROCESSORS_ONLN);
}

void doorbell_close(struct doorbell *doorbell)
{
	array_for_each(cpu, &doorbell->cpus) {
		if (cpu->ring != MAP_FAILED)
			munmap(cpu->ring, RING_PAGES * getpagesize());
		close(cpu->watch.fd);
	}
	free(doorbell->cpus.items);
}

void doorbell_reset(struct doorbell *doorbell)
{
	doorbell->rang = false;
	array_for_each(cpu, &doorbell->cpus) {
		if (cpu->fired)
			loop_rearm(doorbell->loop, &cpu->watch, WATCHED_EVENTS);
		cpu->fired = false;
	}
}
