/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Describes the counter events that a user has asked for, and where each is read from. */
#ifndef PERFVAR_PLATFORM_EVENTS_H
#define PERFVAR_PLATFORM_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "runfile/count.h"
#include "runfile/run_folder.h"
#include "runtime/core/core_types.h"

#define EVENTS_DEFAULT "task-clock,cycles,instructions,llc-misses,context-switches,page-faults"

/* These are the counts that /proc and wait4() can give in perf's place. */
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

/* A term is one of the native events whose weighted sum a name of PAPI's stands for. */
struct event_term {
	struct perfvar_event what;
	uint64_t config1, config2;
	double weight;
};

struct event {
	char name[RUN_EVENT_NAME_SIZE];
	/* If the event has terms, only the flags of this member are used. */
	struct perfvar_event what;
	struct event_term terms[EVENT_MAX_PARTS];
	size_t nr_terms;
	/* If this is not null, the event is known to be absent without trying to open it. */
	const char *why_absent;

	/*
	 * The events that are really opened: one for each term, or else one for each type of core.
	 * They are set when the source is chosen.
	 */
	struct perfvar_event parts[EVENT_MAX_PARTS];
	size_t nr_parts;
	enum task_stat task_stat;
	enum event_source source;
};

struct event_list {
	struct event items[RUN_MAX_EVENTS];
	size_t count;
	/* The most events that the list may hold, or zero for RUN_MAX_EVENTS. */
	size_t limit;
	/*
	 * What to do with a name that is not one of perf's. By default, PAPI's names are
	 * translated.
	 */
	enum {
		EVENTS_TRANSLATE,
		EVENTS_KEEP,
		EVENTS_REFUSE
	} others;
};

/* Adds the events of a comma-separated list. One that is already there is skipped. */
int events_parse(struct event_list *list, const char *text, struct error *error);

/* Sets the parts of @event. @probe tells whether a part can be counted. */
void event_split(struct event *event, int (*probe)(const struct perfvar_event *part));

bool event_is_software(const struct event *event);

/* Returns true if a count in user mode alone would always be zero. */
bool event_needs_kernel(const struct event *event);

/* Returns the unit that follows the event's name in its column of counters.csv. */
const char *event_unit_suffix(const struct event *event);

/*
 * Combines the readings of the event's @parts, and scales them for the time they were not counted.
 */
struct count event_count(const struct event *event, const struct perfvar_reading *parts);

#endif /* PERFVAR_PLATFORM_EVENTS_H */
