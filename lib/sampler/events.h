/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Event names, as perf spells them. */
#ifndef PERFVAR_SAMPLER_EVENTS_H
#define PERFVAR_SAMPLER_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "format/count.h"
#include "format/run_folder.h"
#include "util/error.h"

#define EVENTS_DEFAULT "task-clock,cycles,instructions,llc-misses,context-switches,page-faults"

/* What /proc and wait4() can count in perf's place. */
enum task_stat {
	TASK_STAT_NONE,
	TASK_STAT_CPU_NS,
	TASK_STAT_SWITCHES,
	TASK_STAT_FAULTS,
	TASK_STAT_MINOR_FAULTS,
	TASK_STAT_MAJOR_FAULTS,
	NR_TASK_STATS,
};

enum event_source {
	EVENT_ABSENT,
	EVENT_FROM_PERF,
	EVENT_FROM_PROC
};

struct event {
	char name[RUN_EVENT_NAME_SIZE];
	uint32_t type;
	uint64_t config;
	bool exclude_user;
	bool exclude_kernel;
	enum task_stat task_stat;
	enum event_source source;
};

struct event_list {
	struct event items[RUN_MAX_EVENTS];
	size_t count;
};

/* Adds the events of a comma-separated list. One that is already there is skipped. */
int events_parse(struct event_list *list, const char *text, struct error *error);

/* The known names in turn, then null. */
const char *events_known_name(size_t index);

bool event_is_software(const struct event *event);

/* Whether it happens only in the kernel, so that a user-mode count is always zero. */
bool event_needs_kernel(const struct event *event);

/* What its column in counters.csv adds to its name. */
const char *event_unit_suffix(const struct event *event);

#endif /* PERFVAR_SAMPLER_EVENTS_H */
