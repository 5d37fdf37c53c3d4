/* SPDX-License-Identifier: MIT */
/* What the wrappers of libgomp's functions share. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_OPENMP_GOMP_H
#define PERFVAR_RUNTIME_ADAPTERS_OPENMP_GOMP_H

#include <stdbool.h>

#include "runtime/adapters/openmp/call_sites.h"
#include "runtime/adapters/openmp/gomp_runtime.h"

PERFVAR_API void GOMP_parallel_end(void);

struct gomp_thread {
	/* The site of the innermost construct that the thread is in, or null. */
	struct call_site *site;
	/* The thread is in one of that construct's barriers, and runs no task. */
	bool is_waiting;
	/* The thread has timed the begin of a construct, which the runtime has not started yet. */
	bool is_starting;
};

extern __thread struct gomp_thread gomp_thread;

/* Returns the runtime of the thread's construct, or null outside one. */
static inline const struct gomp_runtime *gomp_current_runtime(void)
{
	return gomp_thread.site ? gomp_thread.site->runtime : NULL;
}

#endif /* PERFVAR_RUNTIME_ADAPTERS_OPENMP_GOMP_H */
