/* SPDX-License-Identifier: MIT */
/* The places from which a program calls MPI, and their regions. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_SITES_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_SITES_H

#include "runtime/adapters/mpi/functions.h"

struct mpi_site {
	/* One return address may serve several functions, after a tail call or through a pointer. */
	const void *address;
	const struct mpi_function *function;
	/* The ids of the regions "in" and "after", or an error for one that the site lacks. */
	int waiting, computing;
};

/* Returns the site whose calls of @function return to @address, and names it at its first use. */
const struct mpi_site *mpi_site_get(const struct mpi_function *function, const void *address);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_SITES_H */
