/* SPDX-License-Identifier: MIT */
/* Finds the other parts of an installed or built tree, wherever it has been moved. */
#ifndef PERFVAR_PLATFORM_INSTALLATION_H
#define PERFVAR_PLATFORM_INSTALLATION_H

#include <limits.h>
#include <stdbool.h>

/*
 * Finds the file at the path @relative to the folder of the file @origin. Links to @origin are
 * followed first. Returns false if there is no such file.
 */
bool installation_find_part(char path[PATH_MAX], const char *origin, const char *relative);

/*
 * Finds our library @name for the running program to preload. Returns false if it is missing, or if
 * its path has a space or a colon, which LD_PRELOAD cannot express.
 */
bool installation_find_library(char path[PATH_MAX], const char *name);

/*
 * Adds @item at the front or the end of an environment @variable that is a list with colons, such
 * as LD_PRELOAD. Returns false without memory.
 */
bool installation_add_to_list(const char *variable, const char *item, bool at_front);

#endif /* PERFVAR_PLATFORM_INSTALLATION_H */
