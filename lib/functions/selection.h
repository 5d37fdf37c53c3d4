/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the functions of one object that match some patterns, and works out how to patch each. */
#ifndef PERFVAR_FUNCTIONS_SELECTION_H
#define PERFVAR_FUNCTIONS_SELECTION_H

#include "functions/pattern.h"
#include "runtime/adapters/functions/plan.h"

/* One match of one pattern. A function has several if it has aliases, or if patterns overlap. */
struct function {
	/* The region's name, which is shortened if it is too long for one. */
	char *name;
	uint64_t address, size;
	/* The index of the pattern, and whether that names the function exactly. */
	size_t pattern;
	bool is_exact, is_global;
	/* An earlier item has the same address. Only that one has a @stub, and its name is used. */
	bool is_alias;
	/*
	 * Why the function cannot be timed, as a clause that starts with "it", or null if it can.
	 */
	const char *refusal;
	struct stub stub;
};

struct selection {
	/* These are in the order of their addresses. */
	DECLARE_ARRAY(struct function, functions);
	/* The loader's breakpoint function, if it was asked for. Its address is zero otherwise. */
	struct function breakpoint;
	bool uses_bti;
	/* A pattern was tried on the object, which has only exported symbols. */
	bool is_stripped;
};

/*
 * Reads the object @fd. @breakpoint is the address of the loader's breakpoint function, or zero.
 * Call selection_free() afterwards, even after a failure.
 */
int selection_make(struct selection *selection, int fd, struct object_names object,
		   const struct patterns *patterns, uint64_t breakpoint, struct error *error);
void selection_free(struct selection *selection);

#endif /* PERFVAR_FUNCTIONS_SELECTION_H */
