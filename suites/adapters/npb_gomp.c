// SPDX-License-Identifier: MIT
/* On its own, since a weak reference would not keep libgomp, and a serial build has none. */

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
