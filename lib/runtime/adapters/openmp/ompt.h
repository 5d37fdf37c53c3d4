/* SPDX-License-Identifier: MIT */
/* The part of OMPT that the adapter uses, with the numbers that the OpenMP standard fixes. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_OPENMP_OMPT_H
#define PERFVAR_RUNTIME_ADAPTERS_OPENMP_OMPT_H

#include <perfvar.h>

enum ompt_event {
	OMPT_PARALLEL_BEGIN = 3,
	OMPT_PARALLEL_END = 4,
	OMPT_TASK_SCHEDULE = 6,
	OMPT_IMPLICIT_TASK = 7,
	OMPT_SYNC_REGION_WAIT = 16,
};

enum ompt_wait {
	OMPT_BARRIER_IMPLICIT = 2,
	OMPT_TASKWAIT = 5,
	OMPT_TASKGROUP = 6,
	OMPT_REDUCTION = 7,
	OMPT_BARRIER_CLOSING = 9,
};

#define OMPT_SCOPE_BEGIN 1
#define OMPT_SET_ALWAYS 5
#define OMPT_PARALLEL_LEAGUE 0x40000000

struct ompt_tool {
	int (*initialize)(void *(*look_up)(const char *name), int device, uintptr_t *data);
	void (*finalize)(uintptr_t *data);
	uintptr_t data;
};

/* The runtime calls this as it starts. A tool that does not want to run returns null. */
PERFVAR_API struct ompt_tool *ompt_start_tool(unsigned int version, const char *runtime);

#endif /* PERFVAR_RUNTIME_ADAPTERS_OPENMP_OMPT_H */
