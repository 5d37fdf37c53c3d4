/* SPDX-License-Identifier: MIT */
/*
 * Finds the program's own MPI at run time. The wrappers are not linked with any MPI, since the
 * program may use a different one from that with which perfvar was built.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_SYMBOLS_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_SYMBOLS_H

/* Returns what @name would mean to the code at @caller without this library, or null. */
void *mpi_find_next(const char *name, const void *caller);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_SYMBOLS_H */
