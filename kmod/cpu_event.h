/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens perf events on a CPU, whatever perf_event_paranoid allows the calling task. */
#ifndef PERFVAR_CPU_EVENT_H
#define PERFVAR_CPU_EVENT_H

#include <linux/perf_event.h>

/* Returns an event to release with perf_event_release_kernel(), or an error pointer. */
struct perf_event *perfvar_cpu_event_create(struct perf_event_attr *attr, unsigned int cpu);

#endif /* PERFVAR_CPU_EVENT_H */
