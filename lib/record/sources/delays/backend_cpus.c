// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes the events from perf's records of whole CPUs, which needs root or CAP_PERFMON. Wake-ups and
 * interrupts come from tracepoints. Those are opened only on demand, since each slows the whole
 * machine a little, and takes some 50 ms to close.
 */

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "platform/tracepoint.h"
#include "record/sources/delays/delays.h"
#include "runtime/core/event.h"

#define RING_SIZE (512UL << 10)
#define NR_CACHED_NAMES 1024
/* The inode of the initial PID namespace. Tracepoints give the ids of that one. */
#define INITIAL_PID_NAMESPACE 0xeffffffc

enum {
	WAKING,
	IRQ_EXIT,
	IRQ_ENTRY,
	SOFTIRQ_EXIT,
	SOFTIRQ_ENTRY,
	NR_TRACEPOINTS
};

/* Each sample starts with this, and each other record ends with it. */
struct origin {
	uint32_t pid, tid;
	uint64_t time_ns;
};

struct traced_cpu {
	uint32_t number;
	struct perf_ring ring;
	uint64_t last_ns;
	/* Each of these is zero until it has been opened. */
	int fds[NR_TRACEPOINTS];
	/* The interrupts that the CPU is handling. A time is zero outside them. */
	char irq_name[PERFVAR_SCHED_NAME_SIZE];
	int softirq;
	uint64_t irq_begin_ns, softirq_begin_ns;
};

struct traced_cpus {
	DECLARE_ARRAY(struct traced_cpu, cpus);
	struct cpu_set covered;
	/* The id of a tracepoint is zero unless that is wanted. */
	struct tracepoint tracepoints[NR_TRACEPOINTS];
	/* A short task is gone from /proc before its records are read, so its name is kept here. */
	struct perfvar_sched_task names[NR_CACHED_NAMES];
};

static struct perf_event_attr switch_attr(void)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.sample_id_all = 1,
		.context_switch = 1,
		.comm = 1,
		.task = 1,
	};
}

static int probe(void)
{
	struct perf_event_attr attr = switch_attr();
	int fd = perfvar_perf_open(&attr, -1, sched_getcpu(), -1);

	return fd < 0 ? fd : close(fd);
}

static int open_cpus(struct delays *delays)
{
	delays->backend_state = calloc(1, sizeof(struct traced_cpus));
	return delays->backend_state ? 0 : -ENOMEM;
}

static void open_tracepoints(const struct traced_cpus *traced, struct traced_cpu *cpu)
{
	for (size_t i = 0; i < NR_TRACEPOINTS; i++) {
		struct perf_event_attr attr = {
			.type = PERF_TYPE_TRACEPOINT,
			.config = traced->tracepoints[i].id,
			.sample_period = 1,
			.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
			.sample_id_all = 1,
		};

		if (attr.config && !cpu->fds[i])
			cpu->fds[i] = perf_ring_add(&cpu->ring, &attr, -1, (int)cpu->number);
	}
}

static void cover(struct traced_cpus *traced, const struct cpu_set *cpus)
{
	cpu_set_for_each(number, cpus) {
		struct perf_event_attr attr = switch_attr();
		struct traced_cpu cpu = { number };

		if (cpu_set_has(&traced->covered, number))
			continue;
		cpu_set_add(&traced->covered, number);
		if (perf_ring_open(&cpu.ring, &attr, -1, number, RING_SIZE, 0))
			continue;
		if (array_push(&traced->cpus))
			traced->cpus.items[traced->cpus.count - 1] = cpu;
		else
			perf_ring_close(&cpu.ring);
	}
	array_for_each(cpu, &traced->cpus)
		open_tracepoints(traced, cpu);
}

static void add_thread(struct delays *delays, struct delayed_thread *thread)
{
	cover(delays->backend_state, &delays->cpus);
}

/* A waker may run anywhere. But if each rank traced all CPUs, a large node would do little else. */
static void add_wakers(struct delays *delays)
{
	struct traced_cpus *traced = delays->backend_state;
	struct cpu_set cpus = delays->cpus;
	struct stat status;

	if (stat("/proc/self/ns/pid", &status) || status.st_ino != INITIAL_PID_NAMESPACE ||
	    tracepoint_find(&traced->tracepoints[WAKING], "sched/sched_waking", "pid"))
		return;
	for (long cpu = sysconf(_SC_NPROCESSORS_CONF); !delays->sampler->target->is_rank && cpu--;)
		cpu_set_add(&cpus, (int)cpu);
	cover(traced, &cpus);
}

static void add_interrupts(struct delays *delays)
{
	struct traced_cpus *traced = delays->backend_state;
	struct tracepoint *points = traced->tracepoints;

	if (tracepoint_find(&points[IRQ_EXIT], "irq/irq_handler_exit", "irq") ||
	    tracepoint_find(&points[IRQ_ENTRY], "irq/irq_handler_entry", "name") ||
	    tracepoint_find(&points[SOFTIRQ_EXIT], "irq/softirq_exit", "vec") ||
	    tracepoint_find(&points[SOFTIRQ_ENTRY], "irq/softirq_entry", "vec"))
		return;
	cover(traced, &delays->cpus);
	delays->has_interrupts = traced->cpus.count && traced->cpus.items->fds[SOFTIRQ_ENTRY] > 0;
}

static struct perfvar_sched_task *cached_task(struct traced_cpus *traced, uint32_t tid)
{
	return &traced->names[tid % NR_CACHED_NAMES];
}

/* A task that has been reaped has the ids -1. One outside our PID namespace looks like idling. */
static struct perfvar_sched_task describe(struct traced_cpus *traced, uint32_t pid, uint32_t tid)
{
	struct perfvar_sched_task *task = cached_task(traced, tid);

	if (tid == UINT32_MAX || !tid)
		return (struct perfvar_sched_task){ .flags = tid ? 0 : PERFVAR_TASK_IDLE };
	if (task->tid != tid) {
		*task = (struct perfvar_sched_task){ pid, tid };
		if (file_read(task->name, sizeof(task->name), "/proc/%u/task/%u/comm", pid, tid))
			*task->name = '\0';
	}
	return *task;
}

static void read_switch(struct delays *delays, const struct perf_event_header *record,
			struct perfvar_sched_event event, const struct origin *origin)
{
	const uint32_t *next = (const void *)(record + 1);

	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
		return;
	event.type = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? PERFVAR_SCHED_SWITCH :
									  PERFVAR_SCHED_BLOCK;
	event.number = DELAYS_UNKNOWN_CALL;
	event.task = describe(delays->backend_state, origin->pid, origin->tid);
	event.other = describe(delays->backend_state, next[0], next[1]);
	delays_queue(delays, &event);
}

static void read_name(struct traced_cpus *traced, const struct perf_event_header *record)
{
	const uint32_t *ids = (const void *)(record + 1);
	struct perfvar_sched_task task = { ids[0], ids[1] };

	/* A fork's record has the new pid, its parent's, the new tid and its parent's. */
	if (record->type == PERF_RECORD_FORK) {
		if (cached_task(traced, ids[2])->tid == ids[2])
			return;
		task = describe(traced, ids[1], ids[3]);
		task.pid = ids[0];
		task.tid = ids[2];
	} else {
		snprintf(task.name, sizeof(task.name), "%s", (const char *)(ids + 2));
	}
	*cached_task(traced, task.tid) = task;
}

static void blame_interrupt(struct perfvar_sched_event *event, const struct traced_cpu *cpu,
			    bool is_soft)
{
	event->other.flags = is_soft ? PERFVAR_TASK_SOFTIRQ : PERFVAR_TASK_IRQ;
	event->number = is_soft && cpu->softirq_begin_ns ? cpu->softirq : -1;
	if (!is_soft && cpu->irq_begin_ns)
		memcpy(event->other.name, cpu->irq_name, sizeof(cpu->irq_name));
}

/* Returns whether the tracepoint @which has completed @event. */
static bool read_interrupt(struct traced_cpu *cpu, struct perfvar_sched_event *event, size_t which,
			   const char *raw, uint32_t field)
{
	uint64_t *begin_ns = which >= SOFTIRQ_EXIT ? &cpu->softirq_begin_ns : &cpu->irq_begin_ns;

	/* The low half of a text's field is the place of that text in the record. */
	if (which == IRQ_ENTRY)
		snprintf(cpu->irq_name, sizeof(cpu->irq_name), "%s", raw + (uint16_t)field);
	if (which == SOFTIRQ_ENTRY)
		cpu->softirq = (int)field;
	if (which == IRQ_ENTRY || which == SOFTIRQ_ENTRY) {
		*begin_ns = event->time_ns;
		return false;
	}
	if (!*begin_ns)
		return false;

	event->type = PERFVAR_SCHED_INTERRUPT;
	event->length_ns = event->time_ns - *begin_ns;
	blame_interrupt(event, cpu, which == SOFTIRQ_EXIT);
	*begin_ns = 0;
	if (cpu->softirq_begin_ns)
		cpu->softirq_begin_ns += event->length_ns;
	return true;
}

static void read_tracepoint(struct delays *delays, struct traced_cpu *cpu,
			    struct perfvar_sched_event event, const struct origin *origin)
{
	const char *raw = (const char *)(origin + 1) + sizeof(uint32_t);
	const struct tracepoint_header *header = (const void *)raw;
	struct traced_cpus *traced = delays->backend_state;
	size_t which = 0;
	uint32_t field;

	while (which < NR_TRACEPOINTS && traced->tracepoints[which].id != header->id)
		which++;
	if (which == NR_TRACEPOINTS)
		return;
	memcpy(&field, raw + traced->tracepoints[which].offset, sizeof(field));

	event.task.tid = which == WAKING ? field : origin->tid;
	if ((which != WAKING && !read_interrupt(cpu, &event, which, raw, field)) ||
	    !thread_set_find(&delays->threads, (pid_t)event.task.tid))
		return;
	if (which == WAKING) {
		event.type = PERFVAR_SCHED_WAKE;
		if (header->flags & (TRACEPOINT_IN_IRQ | TRACEPOINT_IN_SOFTIRQ))
			blame_interrupt(&event, cpu, !(header->flags & TRACEPOINT_IN_IRQ));
		else
			event.other = describe(traced, origin->pid, origin->tid);
	}
	delays_queue(delays, &event);
}

static void read_cpu(struct delays *delays, struct traced_cpu *cpu, uint64_t now_ns)
{
	const struct perf_event_header *record;

	for (; (record = perf_ring_peek(&cpu->ring)); perf_ring_consume(&cpu->ring, record)) {
		const struct origin *origin = record->type == PERF_RECORD_SAMPLE ?
						      (const void *)(record + 1) :
						      (const void *)((const char *)record +
								     record->size -
								     sizeof(*origin));
		struct perfvar_sched_event event = { perf_ring_time_ns(origin->time_ns),
						     .cpu = cpu->number };

		if (event.time_ns > now_ns)
			return;
		if (record->type == PERF_RECORD_SWITCH_CPU_WIDE)
			read_switch(delays, record, event, origin);
		if (record->type == PERF_RECORD_COMM || record->type == PERF_RECORD_FORK)
			read_name(delays->backend_state, record);
		if (record->type == PERF_RECORD_SAMPLE)
			read_tracepoint(delays, cpu, event, origin);
		if (record->type == PERF_RECORD_LOST) {
			cpu->irq_begin_ns = 0;
			cpu->softirq_begin_ns = 0;
			delays_queue_gap(delays, cpu->last_ns);
		}
		cpu->last_ns = event.time_ns;
	}
}

static void read_cpus(struct delays *delays, uint64_t now_ns)
{
	struct traced_cpus *traced = delays->backend_state;

	array_for_each(cpu, &traced->cpus)
		read_cpu(delays, cpu, now_ns);
	delays_track_queue(delays);
	cover(traced, &delays->cpus);
}

static void close_cpus(struct delays *delays)
{
	struct traced_cpus *traced = delays->backend_state;

	if (!traced)
		return;
	array_for_each(cpu, &traced->cpus) {
		for (size_t i = 0; i < NR_TRACEPOINTS; i++)
			if (cpu->fds[i] > 0)
				close(cpu->fds[i]);
		perf_ring_close(&cpu->ring);
	}
	free(traced->cpus.items);
	free(traced);
}

const struct delays_backend cpus_backend = {
	.name = "perf_cpus",
	.is_exact = true,
	.probe = probe,
	.open = open_cpus,
	.add_thread = add_thread,
	.add_wakers = add_wakers,
	.add_interrupts = add_interrupts,
	.read = read_cpus,
	.close = close_cpus,
};
