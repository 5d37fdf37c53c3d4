/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Knows the functions and objects that must not be patched, whatever their instructions are. The
 * functions return a reason, in the form of struct function's @refusal, or null.
 */
#ifndef PERFVAR_FUNCTIONS_REFUSALS_H
#define PERFVAR_FUNCTIONS_REFUSALS_H

#include "symbols/object_code.h"

const char *refusal_of_object(const struct object_code *code);

/* @path is that of the object that defines @symbol. */
const char *refusal_of_symbol(const struct function_symbol *symbol, const char *path);

/* Returns whether the function @name needs to see its real caller, also if that jumps to it. */
bool refusal_needs_real_caller(const char *name);

#endif /* PERFVAR_FUNCTIONS_REFUSALS_H */
