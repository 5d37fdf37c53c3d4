/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts events through the module, for a user whom perf refuses. */
#ifndef PERFVAR_RECORD_SOURCES_COUNTERS_MODULE_COUNTERS_H
#define PERFVAR_RECORD_SOURCES_COUNTERS_MODULE_COUNTERS_H

#include <jansson.h>
#include <sys/types.h>

#include "base/notes.h"
#include "platform/events.h"

/*
 * Chooses for each event whether the module counts it, and notes those that it cannot. Returns a
 * descriptor for the job's set of counters, or a negative errno if the module counts nothing for
 * this user.
 */
int module_counters_prepare(struct event_list *events, struct notes *missing);

/*
 * Counts the calling process and its descendants from its next exec on. Call this in the job's
 * first process.
 */
int module_counters_open_job(int job_fd, const struct event_list *events);

/* Returns a descriptor that counts one thread of the job, from now or from its next exec. */
int module_counters_open_thread(int job_fd, const struct event_list *events, pid_t tid,
				bool from_exec);

/* Updates the counts of the events that come from the module. */
int module_counters_read(int fd, const struct event_list *events, struct count *counts);

#endif /* PERFVAR_RECORD_SOURCES_COUNTERS_MODULE_COUNTERS_H */
