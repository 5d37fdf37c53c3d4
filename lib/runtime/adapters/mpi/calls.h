/* SPDX-License-Identifier: MIT */
/* Turns a thread's calls of MPI into regions, as runfile/mpi_regions.h describes. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_CALLS_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_CALLS_H

#include "runtime/adapters/mpi/functions.h"

struct mpi_wrapper {
	const char *symbol;
	const struct mpi_function *function;
	/* The wrapped function, once it has been looked up. */
	int (*_Atomic next)(long a, long b, long c, long d, long e, long f, long g, long h, long i,
			    long j, long k, long l, long m);
};

/* Makes and times the call of @wrapper's function from @caller, with thirteen @arguments. */
int mpi_call(struct mpi_wrapper *wrapper, const long *arguments, const void *caller);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_CALLS_H */
