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

struct doorbell_cpu {
	struct watch watch;
	struct doorbell *doorbell;
	void *ring;
	bool fired;
};

struct doorbell {
	struct loop *loop;
	DECLARE_ARRAY(struct doorbell_cpu, cpus);
	/* If not, the job can change without a sound. */
	bool hears_everything;
	bool rang;
};

/* Listens to @pid and its future descendants, as far as perf allows. */
void doorbell_open(struct doorbell *doorbell, struct loop *loop, pid_t pid);
void doorbell_close(struct doorbell *doorbell);

/* Having rung, it stays silent until this is called. */
void doorbell_reset(struct doorbell *doorbell);

/* Returns when the last thread of @pid ended, in the initial time namespace, or zero if unknown. */
uint64_t doorbell_exit_ns(const struct doorbell *doorbell, pid_t pid);

#endif /* PERFVAR_RECORD_TARGET_TASK_EVENTS_H */
