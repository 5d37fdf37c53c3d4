/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds out from /proc which of the machine's tasks have run lately. A large machine has thousands,
 * and reading them all at once would itself delay the job. So a sweep through them is spread over
 * several calls, each of which takes a fraction of the time that the job has lost.
 */
#ifndef PERFVAR_RECORD_SOURCES_DELAYS_TASK_SCAN_H
#define PERFVAR_RECORD_SOURCES_DELAYS_TASK_SCAN_H

#include "base/cpu_set.h"
#include "base/map.h"
#include "platform/task_stats.h"
#include "platform/task_tree.h"

struct scanned_task {
	pid_t pid, tid;
	/* The task's total time on a CPU at @read_ns, and its growth since the reading before. */
	uint64_t running_ns, grown_ns, read_ns;
	/* The last time that a sweep has found the task. */
	uint64_t listed_ns;
	/* The time on a CPU since @since_ns that no preemption has been matched with. */
	uint64_t spare_ns, since_ns;
	/* The task has preempted the job before, so every call reads it. */
	bool is_suspect;
	/* A kernel thread that is tied to a CPU has that number here. Other tasks have -1. */
	int only_cpu;
};

/* A zeroed scan is ready for use. */
struct task_scan {
	DECLARE_ARRAY(struct scanned_task, tasks);
	struct map indices;
	/* The processes that the present sweep has still to read, and the time that it started. */
	struct pid_list left;
	uint64_t sweep_ns;
	/* Every task has been read since this time. */
	uint64_t complete_ns;
	/* The time of the last reading of the suspects, which a sweep does not repeat. */
	uint64_t suspects_ns;
	int64_t credit_ns;
};

typedef void task_scan_visitor(void *data, struct scanned_task *task,
			       const struct task_status *status);

/* Takes first readings for up to @limit_ns, so that the first preemptions can be named too. */
void task_scan_start(struct task_scan *scan, uint64_t limit_ns);

/*
 * These two give @visit the tasks that have run since their last reading, with the busiest first.
 * The first reads only the suspects. The second goes on with the sweep, after the job has lost a
 * further @lost_ns on @cpus that the suspects do not explain.
 */
void task_scan_suspects(struct task_scan *scan, task_scan_visitor *visit, void *data);
void task_scan_sweep(struct task_scan *scan, const struct cpu_set *cpus, uint64_t lost_ns,
		     task_scan_visitor *visit, void *data);

void task_scan_free(struct task_scan *scan);

#endif /* PERFVAR_RECORD_SOURCES_DELAYS_TASK_SCAN_H */
