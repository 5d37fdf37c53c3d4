/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the libraries that a program would start with, without running it. */
#ifndef PERFVAR_SYMBOLS_LIBRARIES_H
#define PERFVAR_SYMBOLS_LIBRARIES_H

#include "base/array.h"
#include "base/error.h"

struct path_list {
	DECLARE_ARRAY(char *, paths);
};

/* Adds a copy of @path. Fails with -ENOMEM. */
int path_list_add(struct path_list *list, const char *path);
void path_list_free(struct path_list *list);

/* Adds the paths of the libraries that the file @path needs, directly or through others. */
int libraries_find(struct path_list *list, const char *path, struct error *error);

#endif /* PERFVAR_SYMBOLS_LIBRARIES_H */
