/* SPDX-License-Identifier: MIT */
/*
 * Writes users' text as a cell of a CSV file, such that a spreadsheet keeps it as text. The
 * functions are inline for the libraries that stand alone.
 */
#ifndef PERFVAR_BASE_CELL_H
#define PERFVAR_BASE_CELL_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* A spreadsheet takes a cell that starts with one of these for a formula or a quotation. */
#define CELL_GUARDED "=+-@'"
/* This character is put before such a cell. */
#define CELL_GUARD '\''

/* The most bytes that a text of @length bytes can take as a cell. */
#define CELL_MAX_SIZE(length) (2 * (length) + 3)

/*
 * Passes each byte of the cell to @put. Control characters become spaces. The cell is quoted if it
 * holds a separator or a quote, or if @always_quotes is set.
 */
static inline void cell_write(void (*put)(void *to, char byte), void *to, const char *text,
			      size_t length, bool always_quotes)
{
	bool is_quoted = always_quotes || memchr(text, ',', length) || memchr(text, '"', length) ||
			 memchr(text, ';', length);

	if (is_quoted)
		put(to, '"');
	if (length && strchr(CELL_GUARDED, *text))
		put(to, CELL_GUARD);
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '"')
			put(to, '"');
		put(to, (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]));
	}
	if (is_quoted)
		put(to, '"');
}

static inline void cell_put_in_file(void *file, char byte)
{
	fputc(byte, file);
}

/* Writes a cell to @out, with quotes only where they are needed. */
static inline void cell_print(FILE *out, const char *text, size_t length)
{
	cell_write(cell_put_in_file, out, text, length, false);
}

#endif /* PERFVAR_BASE_CELL_H */
