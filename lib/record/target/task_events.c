// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * perf's task records serve as the signal, and are read only after a stall. An inherited event
 * can have a ring only if it is tied to a CPU, so there is one for each CPU that
 * the job starts out with.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/cpu_set.h"
#include "platform/perf.h"
#include "record/target/task_events.h"

#define RING_PAGES 2UL
#define WATCHED_EVENTS (EPOLLIN | EPOLLONESHOT)

struct exit_record {
	struct perf_event_header header;
	uint32_t pid, ppid, tid, ptid;
	uint64_t time_ns;
};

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
		/* A ring that has overwritten itself can then be read from its newest record. */
		.write_backward = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC_RAW,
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
	struct cpu_set allowed;

	*doorbell = (struct doorbell){ .loop = loop };
	if (cpu_set_get_affinity(&allowed, pid))
		return;

	for (int cpu = 0; cpu < CPU_SET_LIMIT; cpu++)
		if (cpu_set_has(&allowed, cpu) && !add_cpu(doorbell, pid, cpu))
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

/* Copies by words, since a record may wrap. */
static struct exit_record record_at(const struct perf_event_mmap_page *page, uint64_t position)
{
	const char *data = (const char *)page + page->data_offset;
	struct exit_record record;

	for (size_t at = 0; at < sizeof(record); at += sizeof(uint64_t))
		memcpy((char *)&record + at, data + (position + at) % page->data_size,
		       sizeof(uint64_t));
	return record;
}

uint64_t doorbell_exit_ns(const struct doorbell *doorbell, pid_t pid)
{
	bool has_first_thread = false;
	uint64_t last_ns = 0;

	array_for_each(cpu, &doorbell->cpus) {
		const struct perf_event_mmap_page *page = cpu->ring;
		uint64_t head = page == MAP_FAILED ? 0 : PERFVAR_ACQUIRE(page->data_head), read = 0;

		while (head && read + sizeof(struct exit_record) <= MIN(-head, page->data_size)) {
			struct exit_record record = record_at(page, head + read);

			if (record.header.type == PERF_RECORD_EXIT && record.pid == (uint32_t)pid) {
				has_first_thread |= record.tid == record.pid;
				last_ns = MAX(last_ns, record.time_ns);
			}
			read += MAX(record.header.size, sizeof(uint64_t));
		}
	}
	return has_first_thread ? last_ns : 0;
}
