/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that addresses belong to, in the programs and libraries that processes run. */
#ifndef PERFVAR_SYMBOLS_CODE_OBJECTS_H
#define PERFVAR_SYMBOLS_CODE_OBJECTS_H

#include "base/map.h"
#include "symbols/object_code.h"

#define BUILD_ID_TEXT_SIZE 65

struct code_function {
	struct code_object *object;
	/*
	 * The function's start in its file, or zero if neither a symbol nor an unwind table tells.
	 */
	uint64_t address;
	/* The demangled name, or else OBJECT+0xOFFSET as a pattern would give it. */
	char *name;
	bool has_symbol;
	/* Functions are numbered from zero, in the order in which they are first asked for. */
	size_t number;
};

struct code_object {
	/* The name of the file without its folder, and its build ID in hexadecimal or empty. */
	char *name;
	char build_id[BUILD_ID_TEXT_SIZE];
	/* These two are open only if @has_code is set. */
	struct object_file file;
	struct object_code code;
	bool has_code, has_fortran;
	/* The symbols are sorted by their addresses. */
	DECLARE_ARRAY(struct function_symbol, symbols);
	/* Maps the start of a function to its number. */
	struct map numbers;
};

/* A zeroed one is empty. Objects and functions do not move. */
struct code_objects {
	DECLARE_ARRAY(struct code_object *, objects);
	DECLARE_ARRAY(struct code_function *, functions);
};

/*
 * Returns the object with this @path and @build_id, or null without memory. If it is new, it is
 * read from @fd, which stays the caller's and may be negative.
 */
struct code_object *code_objects_get(struct code_objects *objects, const char *path,
				     const char *build_id, int fd);

/* Returns the function that holds @address of the file, or null without memory. */
struct code_function *code_objects_function_at(struct code_objects *objects,
					       struct code_object *object, uint64_t address);

/*
 * Returns whether the code at @address of the file pauses the processor, as a spinning wait does.
 */
bool code_object_pauses_at(const struct code_object *object, uint64_t address);

void code_objects_free(struct code_objects *objects);

#endif /* PERFVAR_SYMBOLS_CODE_OBJECTS_H */
