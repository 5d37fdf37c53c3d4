/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lists the functions of a program and its libraries that could be timed, for "perfvar functions".
 */
#ifndef PERFVAR_FUNCTIONS_LISTING_H
#define PERFVAR_FUNCTIONS_LISTING_H

#include <stdio.h>

#include "base/json.h"
#include "base/notes.h"
#include "functions/pattern.h"
#include "symbols/libraries.h"

struct listed_function {
	char *name;
	/* The index of the object in the listing. */
	size_t object;
	uint64_t address, size;
	/* Why the function cannot be timed, or null. */
	const char *refusal;
};

struct listing {
	/* The program comes first. */
	struct path_list objects;
	bool is_program_stripped;
	/* These are in the order of their objects, and then of their names. */
	DECLARE_ARRAY(struct listed_function, functions);
};

/*
 * Finds the matches in the file @path and its libraries. What cannot be read goes to @warnings.
 * Call listing_free() afterwards, even after a failure.
 */
int listing_make(struct listing *listing, const char *path, const struct patterns *patterns,
		 struct notes *warnings, struct error *error);
void listing_free(struct listing *listing);

void listing_print(const struct listing *listing, FILE *out);
json_t *listing_to_json(const struct listing *listing);

#endif /* PERFVAR_FUNCTIONS_LISTING_H */
