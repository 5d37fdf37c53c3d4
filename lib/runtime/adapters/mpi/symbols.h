/* SPDX-License-Identifier: MIT */
/*
 * The wrappers are not linked with any MPI, since the program may use another than the one that
 * perfvar was built with. They find the program's own at run time.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_SYMBOLS_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_SYMBOLS_H

/* Returns what @name would have meant to the code at @caller without us, or null. */
void *mpi_find_next(const char *name, const void *caller);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_SYMBOLS_H */
