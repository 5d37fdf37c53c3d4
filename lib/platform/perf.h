/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts lists of events through perf_event_open(). */
#ifndef PERFVAR_PLATFORM_PERF_H
#define PERFVAR_PLATFORM_PERF_H

#include <jansson.h>
#include <sys/types.h>

#include "base/notes.h"
#include "platform/events.h"

/* The descriptors of the events that come from perf, by their index in the list. */
struct perf_set {
	int fds[RUN_MAX_EVENTS][EVENT_MAX_PARTS];
	/* The leader of the group of software events, which reads them all at once, or -1. */
	int group_fd;
};

extern const char perf_user_mode_only[];

/*
 * These try to open an event on this thread, and return zero or a negative errno. The first tries
 * cycles in user mode, and the second an event that counts nothing.
 */
int perf_probe_pmu(void);
int perf_probe_access(bool with_kernel);

/* Says why an event could not be opened with the error @err, and what would help. */
void perf_explain(int err, struct error *why);

/*
 * Chooses each event's source, and counts those that perf can give for @pid and
 * all its descendants, from its next exec on. Notes what is lost and why.
 */
void perf_set_open_job(struct perf_set *set, struct event_list *events, pid_t pid,
		       struct notes *missing, struct notes *passed_over);

/* Counts one thread, from now or from its next exec. On failure @set is closed. */
int perf_set_open_thread(struct perf_set *set, const struct event_list *events, pid_t tid,
			 bool from_exec);

/* Updates the counts that @set has. */
void perf_set_read(const struct perf_set *set, const struct event_list *events,
		   struct count *counts);

/* Makes an empty set, which may be read and closed. */
void perf_set_init(struct perf_set *set);
void perf_set_close(struct perf_set *set);

#endif /* PERFVAR_PLATFORM_PERF_H */
