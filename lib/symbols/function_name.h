/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a function's symbol into the name that its author wrote. */
#ifndef PERFVAR_SYMBOLS_FUNCTION_NAME_H
#define PERFVAR_SYMBOLS_FUNCTION_NAME_H

#include <stdbool.h>

struct function_name {
	/* The demangled name, without parameters. Free it when done. */
	char *text;
	/* Fortran ignores case, and lets a module's procedure be named without its module. */
	bool is_fortran;
};

/*
 * Demangles @symbol of C++, Rust or Fortran. A module's procedure becomes MODULE::NAME. A copy that
 * the compiler has specialised gets the name of its original, but a part that it has split off
 * keeps its suffix, such as ".part.0". A final underscore is taken for Fortran's only if
 * @may_be_fortran is set. Returns false without memory.
 */
bool function_name_of(struct function_name *name, const char *symbol, bool may_be_fortran);

/* Returns whether @symbol is the rarely run part of a function, which is entered by a jump. */
bool function_name_is_cold_part(const char *symbol);

#endif /* PERFVAR_SYMBOLS_FUNCTION_NAME_H */
