/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_BASE_PROGRAM_H
#define PERFVAR_BASE_PROGRAM_H

#include "base/error.h"

/*
 * Runs a program in @folder, or here if that is null, and gives it @input. @output gets the
 * start of what it prints on both streams, and so does @error if it fails.
 */
int program_filter(const char *const *argv, const char *folder, const char *input, char *output,
		   size_t size, struct error *error);

#endif /* PERFVAR_BASE_PROGRAM_H */
