// SPDX-License-Identifier: GPL-2.0-or-later
/* Asks the loader for a program's libraries, as ldd does. */

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "base/program.h"
#include "symbols/libraries.h"

#define OUTPUT_SIZE (1 << 20)

int path_list_add(struct path_list *list, const char *path)
{
	char *copy = strdup(path), **item = copy ? array_push(&list->paths) : NULL;

	if (!item) {
		free(copy);
		return -ENOMEM;
	}
	*item = copy;
	return 0;
}

void path_list_free(struct path_list *list)
{
	array_for_each(path, &list->paths)
		free(*path);
	free(list->paths.items);
	*list = (struct path_list){ 0 };
}

/* A line is "\tNAME => PATH (0xADDRESS)", or lacks "NAME => " if the name is a path. */
static int add_line(struct path_list *list, char *line)
{
	char *arrow = strstr(line, " => "), *end = strrchr(line, '(');
	const char *path = arrow ? arrow + strlen(" => ") : line + 1;

	if (*line != '\t' || !end || end <= path)
		return 0;
	end[-1] = '\0';
	return strchr(path, '/') ? path_list_add(list, path) : 0;
}

int libraries_find(struct path_list *list, const char *path, struct error *error)
{
	char *output = malloc(OUTPUT_SIZE), *rest = output, *line;
	Dl_info loader = { 0 };
	int err;

	if (!output)
		return error_no_memory(error);

	/* Our own loader is used, since the one that the file names could be any program. */
	dladdr((void *)getauxval(AT_BASE), &loader);
	err = program_filter((const char *[]){ loader.dli_fname ?: "ld.so", "--list", path, NULL },
			     NULL, "", output, OUTPUT_SIZE, error);
	while (!err && (line = strsep(&rest, "\n")))
		if (add_line(list, line))
			err = error_no_memory(error);
	free(output);
	return err;
}
