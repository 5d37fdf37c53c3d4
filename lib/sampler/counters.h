/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The job's counters. Inherited events give totals that miss no thread, however
 * short. Each thread that is found also gets events of its own, and what the
 * totals have beyond those is the report's "other" row.
 */
#ifndef PERFVAR_SAMPLER_COUNTERS_H
#define PERFVAR_SAMPLER_COUNTERS_H

#include "sampler/counter_log.h"
#include "sampler/doorbell.h"
#include "sampler/perf.h"
#include "sampler/task_stats.h"
#include "sampler/task_tree.h"

struct counted_thread {
	struct thread_id id;
	unsigned long last_walk;
	struct perf_set perf;
	int module_fd;
	struct task_stats stats;
	struct count counts[RUN_MAX_EVENTS];
};

struct counters {
	struct event_list events;
	struct task_tree *tree;
	struct output *output;
	json_t *missing;
	json_t *passed_over;

	/* The module counts in perf's place if this is not negative. */
	int job_module_fd;
	struct perf_set job_perf;
	struct count job_counts[RUN_MAX_EVENTS];
	/* For the events that come from /proc. */
	struct task_stats ended_threads;
	struct task_stats reaped;

	/* In order of their ids. */
	DECLARE_ARRAY(struct counted_thread *, threads);
	size_t max_threads;

	struct doorbell doorbell;
	unsigned long walks;
	uint64_t next_walk_ns;
	bool walk_again;
};

/* In turn: before the command is forked, in its process, and before it executes. */
void counters_prepare(struct counters *counters, const struct event_list *events, json_t *missing,
		      json_t *passed_over);
void counters_prepare_child(const struct counters *counters);
void counters_open(struct counters *counters, struct task_tree *tree, struct loop *loop);

void counters_close(struct counters *counters);

/* "module", "perf", "proc" or null. */
const char *counters_source(const struct counters *counters);

void counters_start(struct counters *counters, struct output *output);

/* Looks for new threads if it is time. Returns when to call again. */
uint64_t counters_poll(struct counters *counters, uint64_t now_ns);

void counters_sample(struct counters *counters, uint64_t now_ns);

/*
 * A process's own counts vanish from /proc when it is reaped, and only then does
 * wait4() give its totals. So the end takes two steps, one on each side of that.
 */
void counters_end_threads(struct counters *counters, uint64_t now_ns);
void counters_end_job(struct counters *counters, uint64_t now_ns);

void counters_add_reaped(struct counters *counters, const struct rusage *usage);

#endif /* PERFVAR_SAMPLER_COUNTERS_H */
