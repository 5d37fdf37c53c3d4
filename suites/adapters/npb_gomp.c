// SPDX-License-Identifier: MIT
/*
 * Reports OpenMP's parallel regions to the NPB adapter. This wrapper has its own file because a
 * weak reference would not keep libgomp linked, and a serial build has no libgomp.
 */

#include "npb.h"

void __real_GOMP_parallel(void (*function)(void *), void *data, unsigned int nr_threads,
			  unsigned int flags);
typeof(__real_GOMP_parallel) __wrap_GOMP_parallel;

void __wrap_GOMP_parallel(void (*function)(void *), void *data, unsigned int nr_threads,
			  unsigned int flags)
{
	tacvar_npb_see(NPB_PARALLEL_CALLED);
	__real_GOMP_parallel(function, data, nr_threads, flags);
	tacvar_npb_see(NPB_PARALLEL_RETURNED);
}
