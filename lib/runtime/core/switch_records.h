/* SPDX-License-Identifier: MIT */
/* Noise without the module: perf's records of one thread's switches and page faults. */
#ifndef PERFVAR_RUNTIME_CORE_SWITCH_RECORDS_H
#define PERFVAR_RUNTIME_CORE_SWITCH_RECORDS_H

#include <perfvar/thread_page.h>

#include "event.h"

/* What system calls tell of a thread. */
struct perfvar_switch_usage {
	uint64_t blocked, preempted;
	/* From an arbitrary origin. */
	uint64_t off_cpu_ns;
};

struct perfvar_switch_records {
	/* Null while closed. */
	const struct perf_event_mmap_page *page;
	uint64_t tail;
	/* Zero while the thread is on a CPU. */
	uint64_t left_ns;
	enum perfvar_noise_kind left_as;
	uint32_t cpu;
	/* Of the last record that was read. */
	uint64_t last_ns;
	struct perfvar_switch_usage at_start;
	bool has_lost_switches;
};

int perfvar_switch_records_open(struct perfvar_switch_records *records);
void perfvar_switch_records_close(struct perfvar_switch_records *records);

/* Adds the new records to @totals, and returns the ring's head after them. */
uint64_t perfvar_switch_records_take(struct perfvar_switch_records *records,
				     struct perfvar_noise_total *totals);

#endif /* PERFVAR_RUNTIME_CORE_SWITCH_RECORDS_H */
