/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counting through the module, for a user whom perf refuses. */
#ifndef PERFVAR_RECORD_SOURCES_COUNTERS_MODULE_COUNTERS_H
#define PERFVAR_RECORD_SOURCES_COUNTERS_MODULE_COUNTERS_H

#include <jansson.h>
#include <sys/types.h>

#include "base/notes.h"
#include "platform/events.h"

/*
 * Returns a descriptor for the job's set, or a negative errno if the module will not
 * count for this user. On success each event's source is chosen.
 */
int module_counters_prepare(struct event_list *events, struct notes *missing);

/* In the job's first process: counts it and its descendants from its next exec on. */
int module_counters_open_job(int job_fd, const struct event_list *events);

/* Returns a descriptor that counts one thread of the job, from now or from its next exec. */
int module_counters_open_thread(int job_fd, const struct event_list *events, pid_t tid,
				bool from_exec);

/* Updates the counts of the events that come from the module. */
int module_counters_read(int fd, const struct event_list *events, struct count *counts);

#endif /* PERFVAR_RECORD_SOURCES_COUNTERS_MODULE_COUNTERS_H */
