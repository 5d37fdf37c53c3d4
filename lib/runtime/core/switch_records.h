/* SPDX-License-Identifier: MIT */
/* The source of noise when there is no module: perf's records of switches and page faults. */
#ifndef PERFVAR_RUNTIME_CORE_SWITCH_RECORDS_H
#define PERFVAR_RUNTIME_CORE_SWITCH_RECORDS_H

#include <perfvar/thread_page.h>

#include "event.h"

/* A thread's switches and its time off the CPU, as getrusage() and its CPU clock give them. */
struct perfvar_switch_usage {
	uint64_t blocked, preempted;
	/* This has an arbitrary origin, so only differences mean anything. */
	uint64_t off_cpu_ns;
};

struct perfvar_switch_records {
	/* perf's ring, or null if it is not open. */
	const struct perf_event_mmap_page *page;
	uint64_t tail;
	/* When and why the thread left @cpu. The time is zero while the thread is on a CPU. */
	uint64_t left_ns;
	enum perfvar_noise_kind left_as;
	uint32_t cpu;
	/* The time of the last record that was read. */
	uint64_t last_ns;
	struct perfvar_switch_usage at_start;
	bool has_lost_switches;
};

/* Starts to follow the calling thread. Returns 0 or a negative errno. */
int perfvar_switch_records_open(struct perfvar_switch_records *records);
void perfvar_switch_records_close(struct perfvar_switch_records *records);

/* Adds the new records to @totals, and returns the ring's head after them. */
uint64_t perfvar_switch_records_take(struct perfvar_switch_records *records,
				     struct perfvar_noise_total *totals);

#endif /* PERFVAR_RUNTIME_CORE_SWITCH_RECORDS_H */
