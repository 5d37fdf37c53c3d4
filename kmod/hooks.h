/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells watches what happens to their threads. While there is no watch, nothing is hooked. */
#ifndef PERFVAR_HOOKS_H
#define PERFVAR_HOOKS_H

#include <linux/types.h>

#define PERFVAR_NR_FAULT_HOOKS 3

/* No tracepoint marks the end of a page fault, so each watch has perf events for faults. */
struct perfvar_fault_hooks {
	struct perf_event *events[PERFVAR_NR_FAULT_HOOKS];
};

/* Attaches the hooks that a watch of the calling thread with @flags needs. Zero @faults first. */
int perfvar_hooks_get(u32 flags, struct perfvar_fault_hooks *faults);
void perfvar_hooks_put(u32 flags, struct perfvar_fault_hooks *faults);

/* Call this with interrupts off on a thread that has just got a watch. */
void perfvar_hooks_adopt_current(void);

void perfvar_hooks_init(void);

/* Waits for the hooks that are still running. */
void perfvar_hooks_exit(void);

#endif /* PERFVAR_HOOKS_H */
