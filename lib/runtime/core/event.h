/* SPDX-License-Identifier: MIT */
/* Events: their names, as perf spells them, and how to ask perf for one. */
#ifndef PERFVAR_RUNTIME_CORE_EVENT_H
#define PERFVAR_RUNTIME_CORE_EVENT_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <perfvar/counters.h>

#define PERFVAR_EVENT_NAME_SIZE 48
#define PERFVAR_EVENT_SEPARATORS ", "

/* Takes NAME, NAME:u or NAME:k. Fails with -ENOENT for the name, -EINVAL for the rest. */
int perfvar_event_parse(struct perfvar_event *event, const char *text);

/* The known names in turn, then null. */
const char *perfvar_event_known_name(size_t index);

/* The usual spelling of a known name or alias, or null. */
const char *perfvar_event_spelling(const char *name);

/* perf's own name for what @event counts; null for a raw code. */
const char *perfvar_event_perf_name(const struct perfvar_event *event);

/* For counting, with both times in the format of a read. */
struct perf_event_attr perfvar_event_attr(const struct perfvar_event *event);

/* Returns a close-on-exec descriptor or a negative errno. */
int perfvar_perf_open(struct perf_event_attr *attr, int tid, int cpu, int group_fd);

/* Whether perf would count it for the calling thread: zero or a negative errno. */
int perfvar_perf_probe(const struct perfvar_event *event);

/* Whether an error of those two is about the caller, not the event. */
bool perfvar_perf_refuses(int err);

bool perfvar_cpu_is_intel(void);

#endif /* PERFVAR_RUNTIME_CORE_EVENT_H */
