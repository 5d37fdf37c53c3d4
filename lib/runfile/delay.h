/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A row of delays.csv: time that a thread of the job has lost, and what took it. */
#ifndef PERFVAR_RUNFILE_DELAY_H
#define PERFVAR_RUNFILE_DELAY_H

#include <stdint.h>

enum delay_kind {
	/* The thread could have run, but another task had its CPU. */
	DELAY_TASK,
	DELAY_IRQ,
	DELAY_SOFTIRQ,
	/* The thread could have run, but its cgroup had used up its quota. */
	DELAY_CGROUP,
	DELAY_HYPERVISOR,
	/* The thread was blocked. */
	DELAY_WAIT,
	NR_DELAY_KINDS,
};

enum delay_evidence {
	/* The kernel has told both the times and the name. */
	DELAY_EXACT,
	/* The times are exact, but the name is inferred. */
	DELAY_INFERRED,
	/* A total has grown by this much between two samples. */
	DELAY_SAMPLED,
	NR_DELAY_EVIDENCES,
};

struct delay {
	uint64_t begin_ns, end_ns;
	/* This is less than the time between the two above if the row sums up several delays. */
	uint64_t lost_ns;
	/* The thread that was delayed, or zero for whatever ran on @cpu. */
	uint32_t tid;
	uint32_t cpu;
	enum delay_kind kind;
	enum delay_evidence evidence;
	/*
	 * A name is null if it is not known. A wait has the name of its system call, the file that
	 * this works on as its @detail, and a @waker. A softirq that a device has raised has the
	 * name of that device, and its own name as its @detail.
	 */
	const char *name, *detail, *waker;
	/* The ids of the task that had the CPU or that ended the wait, or zeros. */
	uint32_t culprit_pid, culprit_tid;
};

#define DELAY_COLUMNS \
	"begin_ns,end_ns,lost_ns,tid,cpu,kind,evidence,name,detail,waker,culprit_pid,culprit_tid"

/* The name of a task that the module keeps from this user. */
#define DELAY_HIDDEN_TASK "another user's process"
/* The name of a wait outside any system call. */
#define DELAY_PAGE_FAULT "a page fault"

extern const char *const delay_kind_names[NR_DELAY_KINDS];
extern const char *const delay_evidence_names[NR_DELAY_EVIDENCES];

#endif /* PERFVAR_RUNFILE_DELAY_H */
