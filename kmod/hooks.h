/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells the watches what happens to their threads. Nothing is hooked without one. */
#ifndef PERFVAR_HOOKS_H
#define PERFVAR_HOOKS_H

#include <linux/types.h>

#define PERFVAR_NR_FAULT_HOOKS 3

/* No tracepoint marks the end of a fault, so each thread has perf events for them. */
struct perfvar_fault_hooks {
	struct perf_event *events[PERFVAR_NR_FAULT_HOOKS];
};

/* Attaches what a watch with @flags needs for the calling thread. @faults is zeroed. */
int perfvar_hooks_get(u32 flags, struct perfvar_fault_hooks *faults);
void perfvar_hooks_put(u32 flags, struct perfvar_fault_hooks *faults);

/* For a thread that has just got a watch, with interrupts off. */
void perfvar_hooks_adopt_current(void);

void perfvar_hooks_init(void);

/* Waits for the hooks that are still running. */
void perfvar_hooks_exit(void);

#endif /* PERFVAR_HOOKS_H */
