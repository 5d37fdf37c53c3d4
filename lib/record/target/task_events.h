/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Rings when a thread of the job starts, ends or changes its name, so that new
 * threads are counted at once and a quiet job costs no search.
 */
#ifndef PERFVAR_RECORD_TARGET_TASK_EVENTS_H
#define PERFVAR_RECORD_TARGET_TASK_EVENTS_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/array.h"
#include "platform/loop.h"

struct task_events_cpu {
	struct watch watch;
	struct task_events *task_events;
	void *ring;
	bool fired;
};

struct task_events {
	struct loop *loop;
	DECLARE_ARRAY(struct task_events_cpu, cpus);
	/* If not, the job can change without a sound. */
	bool cover_all_cpus;
	bool are_pending;
};

/* Listens to @pid and its future descendants, as far as perf allows. */
void task_events_open(struct task_events *task_events, struct loop *loop, pid_t pid);
void task_events_close(struct task_events *task_events);

/* Having rung, it stays silent until this is called. */
void task_events_reset(struct task_events *task_events);

/* Returns when the last thread of @pid ended, in the initial time namespace, or zero if unknown. */
uint64_t task_events_exit_ns(const struct task_events *task_events, pid_t pid);

#endif /* PERFVAR_RECORD_TARGET_TASK_EVENTS_H */
