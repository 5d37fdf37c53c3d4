/* SPDX-License-Identifier: MIT */
/* Loads optional libraries, such as PAPI, MPI and OpenMP, at run time. */
#ifndef PERFVAR_RUNTIME_CORE_LOADER_H
#define PERFVAR_RUNTIME_CORE_LOADER_H

/*
 * Returns the library's handle, or null if it cannot be loaded, as in a static program. A null
 * @name stands for the program and the libraries that it has loaded.
 */
void *perfvar_load_library(const char *name);

/* Returns the symbol's address, or null if it is missing or @library is null. */
void *perfvar_find_symbol(void *library, const char *name);

#endif /* PERFVAR_RUNTIME_CORE_LOADER_H */
