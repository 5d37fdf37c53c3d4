/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of the source that writes delays.csv, and the parts that share it. A backend gives the
 * scheduler's events to the tracker, which makes delays of them. A preemption is held back until
 * the quotas and /proc have been asked about it. All delays then go to the log.
 */
#ifndef PERFVAR_RECORD_SOURCES_DELAYS_DELAYS_H
#define PERFVAR_RECORD_SOURCES_DELAYS_DELAYS_H

#include <perfvar/sched_log.h>

#include "base/map.h"
#include "platform/cpu_quota.h"
#include "platform/perf_ring.h"
#include "platform/task_stats.h"
#include "record/sources/delays/cpu_times.h"
#include "record/sources/delays/task_scan.h"
#include "record/sources/thread_set.h"
#include "runfile/delay.h"

/* How many kinds of short delay a thread can sum up at the same time. */
#define DELAYS_MAX_SUMS 4
/* How many of the last tasks on each CPU are remembered. */
#define DELAYS_CPU_HISTORY 64
/* The number of an event whose system call is not known. */
#define DELAYS_UNKNOWN_CALL INT32_MIN
/* The subject of the note that some threads are not followed. */
#define DELAYS_SOME_THREADS "culprits of some threads"

enum thread_state {
	THREAD_UNKNOWN,
	THREAD_RUNNING,
	THREAD_PREEMPTED,
	THREAD_BLOCKED,
};

struct delayed_thread {
	struct job_thread id;
	enum thread_state state;
	/* The wait that the thread is in. Of a preemption, this has only the start and the CPU. */
	struct delay off_cpu;
	/* The time at which the thread was woken from that wait, or zero. */
	uint64_t woken_ns;
	/* What /proc has shown the thread to wait in, and when. */
	const char *seen_call, *seen_file;
	uint64_t seen_ns;
	/* The throttled time of the last interval that no preemption of this thread has matched. */
	uint64_t spare_quota_ns;
	struct delay sums[DELAYS_MAX_SUMS];

	/* These belong to the backends. */
	struct perf_ring ring;
	char name[PERFVAR_SCHED_NAME_SIZE];
	struct task_schedule schedule;
	/* The time of the last record in @ring, or of the last reading of @schedule. */
	uint64_t schedule_ns;
};

struct cpu_history {
	/*
	 * Each turn lasts until the next one begins. A task that is not known has no flags or id.
	 */
	struct cpu_turn {
		uint64_t begin_ns;
		struct perfvar_sched_task task;
	} turns[DELAYS_CPU_HISTORY];
	uint64_t nr_turns;
	/* The device that has interrupted this CPU last, and when. */
	const char *device;
	uint64_t device_ns;
};

/* A part of a thread's wait for its CPU, in which one task or nothing had that CPU. */
struct preemption {
	struct delay delay;
	/* The start and the length of the whole wait, and whether the CPU was idle in any of it. */
	uint64_t whole_begin_ns, whole_ns;
	bool saw_idle;
	/* The quotas have been asked about this. */
	bool is_checked;
};

struct delays;

/* A way to learn of the scheduler's events. Only probe() and read() are required. */
struct delays_backend {
	/* The name in the manifest. */
	const char *name;
	/* The events name every task, so nothing has to be inferred from /proc. */
	bool is_exact;
	/* Returns zero if this backend can be used, or else a negative errno. */
	int (*probe)(void);
	int (*open)(struct delays *delays);
	void (*add_thread)(struct delays *delays, struct delayed_thread *thread);
	/* Starts to get events that cost more, once the job has been seen to need them. */
	void (*add_wakers)(struct delays *delays);
	void (*add_interrupts)(struct delays *delays);
	/* Gives the events up to @now_ns to delays_track() or to delays_queue(). */
	void (*read)(struct delays *delays, uint64_t now_ns);
	void (*close)(struct delays *delays);
};

extern const struct delays_backend module_backend, cpus_backend, threads_backend, proc_backend;

struct delays {
	struct sampler *sampler;
	const struct delays_backend *backend;
	void *backend_state;
	/* This is null until the job has something whose delays matter. */
	struct output *output;
	struct map names;
	struct thread_set threads;
	/* The CPUs on which those threads may run. */
	struct cpu_set cpus;
	DECLARE_ARRAY(struct cpu_history *, histories);
	DECLARE_ARRAY(struct perfvar_sched_event, queue);
	DECLARE_ARRAY(struct preemption, preemptions);
	struct cpu_quotas quotas;
	/* The quota that has throttled the job in this interval or the last, or null. */
	const struct cpu_quota *throttling;
	struct task_scan scan;
	struct cpu_times times;

	/* The backend gives each interrupt, so the totals in /proc are not needed. */
	bool has_interrupts;
	uint64_t read_ns, nr_gaps;
	/* The time in long waits since the last sample, and that in those with no name. */
	uint64_t waited_ns, unnamed_ns;
	/* The end of the last of those with no name. */
	uint64_t waited_until_ns;
	/* How many waits have got their name from /proc lately. */
	double nr_seen_waits;
};

/* Returns a lasting copy of @name, or null if that is empty or if there are too many. */
const char *delays_name(struct delays *delays, const char *name);

/* Takes the next event. Events must come in order of time. */
void delays_track(struct delays *delays, const struct perfvar_sched_event *event);

/* These add an event, or a gap after @last_ns, in any order. The third call tracks them all. */
void delays_queue(struct delays *delays, const struct perfvar_sched_event *event);
void delays_queue_gap(struct delays *delays, uint64_t last_ns);
void delays_track_queue(struct delays *delays);

/* Holds back @delay, which is a part of a wait for the CPU that began at @whole_begin_ns. */
void delays_hold(struct delays *delays, struct delay delay, uint64_t whole_begin_ns,
		 uint64_t whole_ns, bool saw_idle);

/* Names the preemptions that are held back as far as it can, and logs those that are settled. */
void delays_settle(struct delays *delays, uint64_t now_ns, bool is_last);

/* Writes @delay, or adds it to one of the sums of @thread, which may be null. */
void delays_log(struct delays *delays, struct delayed_thread *thread, const struct delay *delay);
void delays_log_sums(struct delays *delays, struct delayed_thread *thread);

/* Returns the name of the soft interrupt @number. */
const char *softirq_name(int number);

#endif /* PERFVAR_RECORD_SOURCES_DELAYS_DELAYS_H */
