/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the header and the rows of counters.csv. */
#ifndef PERFVAR_RECORD_SOURCES_COUNTERS_COUNTER_LOG_H
#define PERFVAR_RECORD_SOURCES_COUNTERS_COUNTER_LOG_H

#include <sys/types.h>

#include "platform/events.h"
#include "runfile/write/output.h"

#define THREAD_NAME_SIZE 16

struct thread_id {
	pid_t pid;
	pid_t tid;
	char name[THREAD_NAME_SIZE];
};

void counter_log_header(struct output *output, const struct event_list *events);

/* @thread is null for the job's totals. */
void counter_log_row(struct output *output, const struct event_list *events, uint64_t time_ns,
		     const char *scope, const struct thread_id *thread, const struct count *counts);

#endif /* PERFVAR_RECORD_SOURCES_COUNTERS_COUNTER_LOG_H */
