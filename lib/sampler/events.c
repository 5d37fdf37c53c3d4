// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sampler/events.h"
#include "sampler/machine.h"
#include "util/text.h"

#define CACHE(cache, operation, result)                                          \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

#define LLC_MISSES "llc-misses"
#define MAX_RAW_DIGITS 16

static const struct known_event {
	const char *name;
	uint32_t type;
	uint64_t config;
} known_events[] = {
	{ "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	{ "context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "alignment-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS },
	{ "emulation-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS },
	{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
	{ "bus-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ LLC_MISSES, PERF_TYPE_HW_CACHE, CACHE(LL, READ, MISS) },
	{ "LLC-loads", PERF_TYPE_HW_CACHE, CACHE(LL, READ, ACCESS) },
	{ "LLC-load-misses", PERF_TYPE_HW_CACHE, CACHE(LL, READ, MISS) },
	{ "LLC-stores", PERF_TYPE_HW_CACHE, CACHE(LL, WRITE, ACCESS) },
	{ "LLC-store-misses", PERF_TYPE_HW_CACHE, CACHE(LL, WRITE, MISS) },
	{ "L1-dcache-loads", PERF_TYPE_HW_CACHE, CACHE(L1D, READ, ACCESS) },
	{ "L1-dcache-load-misses", PERF_TYPE_HW_CACHE, CACHE(L1D, READ, MISS) },
	{ "L1-dcache-stores", PERF_TYPE_HW_CACHE, CACHE(L1D, WRITE, ACCESS) },
	{ "L1-icache-load-misses", PERF_TYPE_HW_CACHE, CACHE(L1I, READ, MISS) },
	{ "dTLB-loads", PERF_TYPE_HW_CACHE, CACHE(DTLB, READ, ACCESS) },
	{ "dTLB-load-misses", PERF_TYPE_HW_CACHE, CACHE(DTLB, READ, MISS) },
	{ "dTLB-store-misses", PERF_TYPE_HW_CACHE, CACHE(DTLB, WRITE, MISS) },
	{ "iTLB-load-misses", PERF_TYPE_HW_CACHE, CACHE(ITLB, READ, MISS) },
	{ "node-loads", PERF_TYPE_HW_CACHE, CACHE(NODE, READ, ACCESS) },
	{ "node-load-misses", PERF_TYPE_HW_CACHE, CACHE(NODE, READ, MISS) },
};

static const struct {
	const char *alias;
	const char *name;
} aliases[] = {
	{ "cs", "context-switches" },
	{ "migrations", "cpu-migrations" },
	{ "faults", "page-faults" },
	{ "cpu-cycles", "cycles" },
	{ "branch-instructions", "branches" },
	{ "idle-cycles-frontend", "stalled-cycles-frontend" },
	{ "idle-cycles-backend", "stalled-cycles-backend" },
};

static const enum task_stat task_stat_of_software[PERF_COUNT_SW_MAX] = {
	[PERF_COUNT_SW_TASK_CLOCK] = TASK_STAT_CPU_NS,
	[PERF_COUNT_SW_CPU_CLOCK] = TASK_STAT_CPU_NS,
	[PERF_COUNT_SW_CONTEXT_SWITCHES] = TASK_STAT_SWITCHES,
	[PERF_COUNT_SW_PAGE_FAULTS] = TASK_STAT_FAULTS,
	[PERF_COUNT_SW_PAGE_FAULTS_MIN] = TASK_STAT_MINOR_FAULTS,
	[PERF_COUNT_SW_PAGE_FAULTS_MAJ] = TASK_STAT_MAJOR_FAULTS,
};

const char *events_known_name(size_t index)
{
	return index < ARRAY_SIZE(known_events) ? known_events[index].name : NULL;
}

static const struct known_event *find_known(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (!strcasecmp(name, aliases[i].alias))
			name = aliases[i].name;

	for (size_t i = 0; i < ARRAY_SIZE(known_events); i++)
		if (!strcasecmp(name, known_events[i].name))
			return &known_events[i];
	return NULL;
}

static bool is_raw_code(const char *name)
{
	size_t digits = *name == 'r' ? strspn(name + 1, "0123456789abcdefABCDEF") : 0;

	return digits && digits <= MAX_RAW_DIGITS && !name[1 + digits];
}

static int refuse_unknown(const char *name, struct error *error)
{
	struct text_match match = { .wanted = name };

	for (size_t i = 0; i < ARRAY_SIZE(known_events); i++)
		text_match_offer(&match, known_events[i].name);
	return error_set(error, -EINVAL, "unknown event '%.100s'; did you mean '%s'?", name,
			 match.nearest);
}

static int parse_event(struct event *event, char *text, struct error *error)
{
	const char *name = strsep(&text, ":");
	const struct known_event *known = find_known(name);

	if (known)
		*event = (struct event){ .type = known->type, .config = known->config };
	else if (is_raw_code(name))
		*event = (struct event){ .type = PERF_TYPE_RAW,
					 .config = strtoull(name + 1, NULL, 16) };
	else
		return refuse_unknown(name, error);

	/* "cache-misses" is the last level on Intel, but L2 on AMD and L1 on Arm. */
	if (!strcasecmp(name, LLC_MISSES) && machine_is_intel()) {
		event->type = PERF_TYPE_HARDWARE;
		event->config = PERF_COUNT_HW_CACHE_MISSES;
	}

	if (text) {
		event->exclude_kernel = !strcmp(text, "u");
		event->exclude_user = !strcmp(text, "k");
		if (!event->exclude_kernel && !event->exclude_user)
			return error_set(
				error, -EINVAL,
				"unknown modifier ':%.100s' on %s; use :u (user mode) or :k (kernel mode)",
				text, name);
	} else if (event_is_software(event)) {
		/* /proc cannot tell the modes apart. */
		event->task_stat = task_stat_of_software[event->config];
	}
	snprintf(event->name, sizeof(event->name), "%s%s%s", known ? known->name : name,
		 text ? ":" : "", text ?: "");
	return 0;
}

static int add_event(struct event_list *list, const struct event *event, struct error *error)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcasecmp(list->items[i].name, event->name))
			return 0;

	if (list->count == RUN_MAX_EVENTS)
		return error_set(error, -E2BIG, "too many events; the limit is %d", RUN_MAX_EVENTS);
	list->items[list->count++] = *event;
	return 0;
}

int events_parse(struct event_list *list, const char *text, struct error *error)
{
	char *copy = strdup(text), *rest, *word;
	struct event event = { 0 };
	int err = 0;

	if (!copy)
		return error_no_memory(error);

	word = strtok_r(copy, ", ", &rest);
	if (!word)
		err = error_set(error, -EINVAL, "the list of events is empty");
	for (; word && !err; word = strtok_r(NULL, ", ", &rest))
		err = parse_event(&event, word, error) ?: add_event(list, &event, error);
	free(copy);
	return err;
}

bool event_is_software(const struct event *event)
{
	return event->type == PERF_TYPE_SOFTWARE;
}

bool event_needs_kernel(const struct event *event)
{
	return event_is_software(event) && (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
					    event->config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

const char *event_unit_suffix(const struct event *event)
{
	bool is_clock = event->config == PERF_COUNT_SW_TASK_CLOCK ||
			event->config == PERF_COUNT_SW_CPU_CLOCK;

	return event_is_software(event) && is_clock ? "_ns" : "";
}
