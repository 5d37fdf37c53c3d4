/* SPDX-License-Identifier: MIT */
/* The message with which a library describes a failure to the user. Only the tools print it. */
#ifndef PERFVAR_BASE_ERROR_H
#define PERFVAR_BASE_ERROR_H

#include <errno.h>

#include "base/macros.h"

struct error {
	char text[1024];
};

/* Sets the message and returns @code, a negative errno, so that a caller can return the call. */
int error_set(struct error *error, int code, const char *format, ...) __printf(3, 4);

static inline int error_no_memory(struct error *error)
{
	error_set(error, -ENOMEM, "out of memory");
	return -ENOMEM;
}

#endif /* PERFVAR_BASE_ERROR_H */
