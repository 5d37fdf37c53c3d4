/* SPDX-License-Identifier: MIT */
#ifndef PERFVAR_BASE_CELL_H
#define PERFVAR_BASE_CELL_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Spreadsheets take a cell that starts with one of these for a formula or a quote. */
#define CELL_GUARDED "=+-@'"
#define CELL_GUARD '\''

/* Writes a cell of a CSV file that stays text. It is inline for the libraries that stand alone. */
static inline void cell_print(FILE *out, const char *text, size_t length)
{
	bool is_quoted = memchr(text, ',', length) || memchr(text, '"', length) ||
			 memchr(text, ';', length);

	if (is_quoted)
		fputc('"', out);
	if (length && strchr(CELL_GUARDED, *text))
		fputc(CELL_GUARD, out);
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '"')
			fputc('"', out);
		fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], out);
	}
	if (is_quoted)
		fputc('"', out);
}

#endif /* PERFVAR_BASE_CELL_H */
