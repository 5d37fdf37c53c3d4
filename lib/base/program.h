/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs another program as a filter from one text to another. */
#ifndef PERFVAR_BASE_PROGRAM_H
#define PERFVAR_BASE_PROGRAM_H

#include "base/error.h"

/*
 * Runs @argv in @folder, or in the current folder if that is null, with @input as its standard
 * input. @output gets the start of what the program prints on both streams. Returns 0 or a negative
 * errno. If the program itself fails, @error quotes its output.
 */
int program_filter(const char *const *argv, const char *folder, const char *input, char *output,
		   size_t size, struct error *error);

#endif /* PERFVAR_BASE_PROGRAM_H */
