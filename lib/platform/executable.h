/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks at a program's file before it is run. */
#ifndef PERFVAR_PLATFORM_EXECUTABLE_H
#define PERFVAR_PLATFORM_EXECUTABLE_H

#include <limits.h>
#include <stdbool.h>

/* Finds the program that execvp() would run for @name. Returns false if there is none. */
bool executable_find(char path[PATH_MAX], const char *name);

/*
 * Returns false for a program that cannot load our libraries through LD_PRELOAD, because it is
 * static or has 32 bits. A script, or a file that cannot be read, is assumed to be able to.
 */
bool executable_takes_preload(const char *path);

/* Goes by the file's name, since its headers do not tell a library from a static program. */
bool executable_is_library(const char *path);

/* Returns whether the program would run with rights that we lack, and so in secure mode. */
bool executable_gains_rights(const char *path);

#endif /* PERFVAR_PLATFORM_EXECUTABLE_H */
