/* SPDX-License-Identifier: MIT */
/* Finds other libraries at run time. */
#ifndef PERFVAR_RUNTIME_CORE_LOADER_H
#define PERFVAR_RUNTIME_CORE_LOADER_H

/* A null @name gives the program with what it has loaded. Null if absent, as in a static program. */
void *perfvar_load_library(const char *name);

/* Null also if @library is. */
void *perfvar_find_symbol(void *library, const char *name);

#endif /* PERFVAR_RUNTIME_CORE_LOADER_H */
