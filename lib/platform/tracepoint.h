/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks up the kernel's tracepoints, so that perf can open them. That usually needs root. */
#ifndef PERFVAR_PLATFORM_TRACEPOINT_H
#define PERFVAR_PLATFORM_TRACEPOINT_H

#include <stddef.h>
#include <stdint.h>

/* Every record of a tracepoint starts like this. */
struct tracepoint_header {
	uint16_t id;
	uint8_t flags;
};

/* These bits of the flags say in which context the tracepoint was hit. */
#define TRACEPOINT_IN_IRQ 0x08
#define TRACEPOINT_IN_SOFTIRQ 0x10

struct tracepoint {
	uint16_t id;
	/* The place of the field that was asked for, in each record. */
	size_t offset;
};

/* Finds @name, such as "sched/sched_waking", and its @field. Fails with a negative errno. */
int tracepoint_find(struct tracepoint *tracepoint, const char *name, const char *field);

#endif /* PERFVAR_PLATFORM_TRACEPOINT_H */
