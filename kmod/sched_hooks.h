/* SPDX-License-Identifier: GPL-2.0-only */
/* The probes that fill the scheduling logs. While there is no log, nothing is hooked. */
#ifndef PERFVAR_SCHED_HOOKS_H
#define PERFVAR_SCHED_HOOKS_H

int perfvar_sched_hooks_get(void);
void perfvar_sched_hooks_put(void);

#endif /* PERFVAR_SCHED_HOOKS_H */
