/* SPDX-License-Identifier: MIT */
/* Libraries describe a failure for the user; only the tools print it. */
#ifndef PERFVAR_BASE_ERROR_H
#define PERFVAR_BASE_ERROR_H

#include <errno.h>

#include "base/macros.h"

struct error {
	char text[1024];
};

/* Returns @code, a negative errno, so that callers can end with it. */
int error_set(struct error *error, int code, const char *format, ...) __printf(3, 4);

static inline int error_no_memory(struct error *error)
{
	error_set(error, -ENOMEM, "out of memory");
	return -ENOMEM;
}

#endif /* PERFVAR_BASE_ERROR_H */
