/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_CPU_EVENT_H
#define PERFVAR_CPU_EVENT_H

#include <linux/perf_event.h>

/* Opens a counter on a CPU. Release it with perf_event_release_kernel(). */
struct perf_event *perfvar_cpu_event_create(struct perf_event_attr *attr, unsigned int cpu);

#endif /* PERFVAR_CPU_EVENT_H */
