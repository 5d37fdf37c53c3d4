/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The job's counters. Inherited events give totals that miss no thread, however
 * short. Each thread that is found also gets events of its own, and what the
 * totals have beyond those is the report's "other" row.
 */
#ifndef PERFVAR_RECORD_SOURCES_COUNTERS_COUNTERS_H
#define PERFVAR_RECORD_SOURCES_COUNTERS_COUNTERS_H

#include "base/notes.h"
#include "platform/perf.h"
#include "platform/task_stats.h"
#include "platform/task_tree.h"
#include "record/sources/counters/counter_log.h"
#include "record/target/task_events.h"

struct counted_thread {
	struct thread_id id;
	unsigned long last_walk;
	struct perf_set perf;
	int module_fd;
	struct task_stats stats;
	struct count counts[RUN_MAX_EVENTS];

	/* For a @take of the caller's own. */
	uint64_t pthread_id;
	uint64_t reported[RUN_MAX_EVENTS];
	bool has_totals;
};

struct counters {
	struct event_list events;
	struct task_tree *tree;
	/* Gets each reading of a thread. counters_start() has them written to @output. */
	void (*take)(struct counters *counters, struct counted_thread *thread, bool has_ended,
		     uint64_t now_ns);
	struct output *output;
	struct notes *missing;
	struct notes *passed_over;

	/* The module counts in perf's place if this is not negative. */
	int job_module_fd;
	struct perf_set job_perf;
	struct count job_counts[RUN_MAX_EVENTS];
	/* For the events that come from /proc. */
	struct task_stats ended_threads;
	struct task_stats reaped;
	struct job_usage usage;

	/* In order of their ids. */
	DECLARE_ARRAY(struct counted_thread *, threads);
	size_t max_threads, threads_at_walk;

	struct task_events task_events;
	unsigned long walks;
	int64_t next_walk_ns, next_wakeup_ns;
	bool walk_again;
};

/* In turn: before the command is forked, in its process, and before it executes. */
void counters_prepare(struct counters *counters, const struct event_list *events,
		      struct notes *missing, struct notes *passed_over);
void counters_prepare_child(const struct counters *counters);
void counters_open(struct counters *counters, struct task_tree *tree, struct loop *loop);

/*
 * In their place, for a job that is running already and needs no totals. @job_fd is an
 * inherited set of the module's, or negative, and stays the caller's.
 */
void counters_choose_sources(struct counters *counters, const struct event_list *events,
			     struct task_tree *tree, int job_fd, struct notes *missing);
void counters_follow(struct counters *counters, struct loop *loop);

void counters_close(struct counters *counters);

bool counters_use(const struct counters *counters, enum event_source source);

/* "module", "perf", "proc" or null. */
const char *counters_best_origin(const struct counters *counters);

void counters_start(struct counters *counters, struct output *output);

/* Looks for new threads if it is time. Returns when to call again. */
uint64_t counters_poll(struct counters *counters, uint64_t now_ns);

/* Finds the threads that have begun and ended. */
void counters_walk(struct counters *counters, uint64_t now_ns);

/* Begins to count it, if it is new. Null if there is no room. */
struct counted_thread *counters_get_thread(struct counters *counters, pid_t pid, pid_t tid,
					   uint64_t now_ns);

void counters_take_thread(struct counters *counters, struct counted_thread *thread, bool has_ended,
			  uint64_t now_ns);
void counters_sample_threads(struct counters *counters, uint64_t now_ns);

/* The threads, and then the totals. */
void counters_sample(struct counters *counters, uint64_t now_ns);

/*
 * A process's own counts vanish from /proc when it is reaped, and only then does
 * wait4() give its totals. So the end takes two steps, one on each side of that.
 */
void counters_end_threads(struct counters *counters, uint64_t now_ns);
void counters_end_job(struct counters *counters, uint64_t now_ns);

void counters_add_reaped(struct counters *counters, const struct rusage *usage);

#endif /* PERFVAR_RECORD_SOURCES_COUNTERS_COUNTERS_H */
