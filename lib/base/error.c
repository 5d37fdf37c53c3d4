// SPDX-License-Identifier: MIT
/* Formats the message of an error. */

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"

int error_set(struct error *error, int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error->text, sizeof(error->text), format, arguments);
	va_end(arguments);
	return code;
}
