/* SPDX-License-Identifier: MIT */
/*
 * Finds the program's MPI at run time, and tells which ABI it has. The adapter is not linked with
 * any MPI, and needs to know only one constant of each ABI.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_LIBRARY_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_LIBRARY_H

#include <stdbool.h>

/*
 * Both return what @name would mean to the code at @caller without the adapter, or null. Failing
 * that, the second tries every loaded object, since a tail call hides the real caller.
 */
void *mpi_library_find(const char *name, const void *caller);
void *mpi_library_search(const char *name, const void *caller);

/* Returns whether the program's calls of the function @name come to the adapter. */
bool mpi_library_is_wrapped(const char *name);

/* Identifies the MPI that the function @init belongs to, and notes what cannot be measured. */
void mpi_library_examine(const void *init);

/*
 * Returns MPI_COMM_WORLD, or zero before MPI_Init and for an unknown MPI. A communicator is a
 * pointer or an int, and a long can pass either.
 */
long mpi_library_world(void);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_LIBRARY_H */
