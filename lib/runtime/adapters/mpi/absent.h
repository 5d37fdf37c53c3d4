/* SPDX-License-Identifier: MIT */
/*
 * Withdraws the wrappers of functions that the program's MPI lacks. A program that suits several
 * versions of MPI, as mpi4py does, tests a weak reference to see whether a function such as
 * MPI_Send_c exists. It would find the wrapper, and call it.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_ABSENT_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_ABSENT_H

/* Keeps dlsym() and objects that are loaded later from finding the wrapper @name. */
void mpi_absent_hide(const char *name);

/* Sets to null the weak references to hidden wrappers in the objects that are loaded already. */
void mpi_absent_clear_references(void);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_ABSENT_H */
