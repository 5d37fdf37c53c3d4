/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The events that a user has asked for, and where each comes from. */
#ifndef PERFVAR_PLATFORM_EVENTS_H
#define PERFVAR_PLATFORM_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "runfile/count.h"
#include "runfile/run_folder.h"
#include "runtime/core/core_types.h"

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
	EVENT_FROM_MODULE,
	EVENT_FROM_PERF,
	EVENT_FROM_PROC
};

#define EVENT_MAX_PARTS 12

/* One of the native events that a name of PAPI's stands for. */
struct event_term {
	struct perfvar_event what;
	uint64_t config1, config2;
	double weight;
};

struct event {
	char name[RUN_EVENT_NAME_SIZE];
	/* With terms, only its flags count. */
	struct perfvar_event what;
	struct event_term terms[EVENT_MAX_PARTS];
	size_t nr_terms;
	/* If not null, it is known to be absent before any attempt. */
	const char *why_absent;

	/* One for each term, or else for each type of core; set with the source. */
	struct perfvar_event parts[EVENT_MAX_PARTS];
	size_t nr_parts;
	enum task_stat task_stat;
	enum event_source source;
};

struct event_list {
	struct event items[RUN_MAX_EVENTS];
	size_t count;
	/* If not zero, in place of RUN_MAX_EVENTS. */
	size_t limit;
	/* Of a name that is not perf's. By default PAPI's are translated. */
	enum {
		EVENTS_TRANSLATE,
		EVENTS_KEEP,
		EVENTS_REFUSE
	} others;
};

/* Adds the events of a comma-separated list. One that is already there is skipped. */
int events_parse(struct event_list *list, const char *text, struct error *error);

/* Sets its parts. */
void event_split(struct event *event, int (*probe)(const struct perfvar_event *part));

bool event_is_software(const struct event *event);

/* Whether a count in user mode alone would always be zero. */
bool event_needs_kernel(const struct event *event);

/* What its column in counters.csv adds to its name. */
const char *event_unit_suffix(const struct event *event);

struct count event_count(const struct event *event, const struct perfvar_reading *parts);

#endif /* PERFVAR_PLATFORM_EVENTS_H */
