/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The patterns with which users choose functions: GLOB, GLOB@OBJECT and OBJECT+0xOFFSET. */
#ifndef PERFVAR_FUNCTIONS_PATTERN_H
#define PERFVAR_FUNCTIONS_PATTERN_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* What to tell the user in a build without HAVE_PATCHING. */
#define FUNCTIONS_UNAVAILABLE \
	"this build cannot time functions, since libdw, libiberty or, on x86-64, Zydis 4 was not found; install them and build again"

struct pattern {
	/* The pattern as the user gave it. */
	const char *text;
	/* The glob for the function's name, or null if the function is given by its @offset. */
	char *glob;
	uint64_t offset;
	/* The glob for the object's name, or null for any object. */
	char *object;
	/* A word that the symbol of every match contains, which saves demangling the others. */
	char *word, *lower_case_word;
	/* The pattern comes from --step. */
	bool makes_steps;
};

struct patterns {
	DECLARE_ARRAY(struct pattern, list);
};

/*
 * The two names of an object: its path, and the name by which it was asked for, which may be a
 * link.
 */
struct object_names {
	const char *path, *alias;
};

/* Parses @text, which must stay valid. */
int patterns_add(struct patterns *patterns, const char *text, bool makes_steps,
		 struct error *error);
void patterns_free(struct patterns *patterns);

/*
 * Returns whether the file name in @path is that of the C library or of another that runs beneath
 * the program.
 */
bool pattern_is_system_library(const char *path);

/*
 * Returns whether @pattern may match in the object. One that starts with a wildcard skips the
 * system's libraries, unless it names an object.
 */
bool pattern_takes_object(const struct pattern *pattern, struct object_names object);

/* Returns false if @pattern cannot match the function with this @symbol. */
bool pattern_may_match(const struct pattern *pattern, const char *symbol);

enum pattern_match {
	PATTERN_NO_MATCH,
	PATTERN_WILDCARD,
	PATTERN_EXACT,
};

/* Matches the glob against a demangled @name. See struct function_name for @is_fortran. */
enum pattern_match pattern_match(const struct pattern *pattern, const char *name, bool is_fortran);

#endif /* PERFVAR_FUNCTIONS_PATTERN_H */
