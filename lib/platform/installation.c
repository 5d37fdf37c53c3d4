// SPDX-License-Identifier: MIT
/* Resolves paths within our own tree. liburja.so contains this file, so it may use only libc. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/installation.h"

bool installation_find_part(char path[PATH_MAX], const char *origin, const char *relative)
{
	char real[PATH_MAX], joined[2 * PATH_MAX];

	if (!realpath(origin, real))
		return false;
	snprintf(joined, sizeof(joined), "%.*s/%s", (int)(strrchr(real, '/') - real), real,
		 relative);
	return realpath(joined, path);
}

bool installation_find_library(char path[PATH_MAX], const char *name)
{
	char installed[PATH_MAX], built[PATH_MAX];

	snprintf(installed, sizeof(installed), PERFVAR_LIB_FROM_BIN "/%s", name);
	snprintf(built, sizeof(built), "../lib/%s", name);
	return (installation_find_part(path, "/proc/self/exe", installed) ||
		installation_find_part(path, "/proc/self/exe", built)) &&
	       !strpbrk(path, " :");
}

bool installation_add_to_list(const char *variable, const char *item, bool at_front)
{
	const char *others = getenv(variable) ?: "";
	char *list;
	int err;

	if (asprintf(&list, "%s%s%s", at_front ? item : others, *others ? ":" : "",
		     at_front ? others : item) < 0)
		return false;
	err = setenv(variable, list, true);
	free(list);
	return !err;
}
