/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads a text file that a user brings. The file may be gzipped, be in UTF-16, start with a byte
 * order mark and have any line ends. Readers see UTF-8 with newlines.
 */
#ifndef PERFVAR_BASE_INPUT_H
#define PERFVAR_BASE_INPUT_H

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"

#define INPUT_MAX_LINE (16 << 20)

struct decoder;

struct input {
	FILE *file;
	/* The file's name, for messages. */
	const char *name;
	unsigned long line_number;
	/*
	 * The first few thousand bytes, from which to guess the format. Valid until the first read.
	 */
	const char *head;
	DECLARE_ARRAY(char, line);
	struct decoder *decoder;
};

/* Opens @path, or standard input for "-". After success, call input_close(). */
int input_open(struct input *input, const char *path, struct error *error);

/*
 * Closes the file and returns @err, the reader's own result. If the file could not be read or
 * decoded, that error is returned instead, since it is the likely cause of the reader's.
 */
int input_close(struct input *input, int err, struct error *error);

/*
 * Sets @line to the next line, without its newline and the blanks around it, except for tabs at its
 * start. Returns 1, or 0 after the last line, or a negative errno.
 */
int input_line(struct input *input, char **line, struct error *error);

/* Sets @error to the message, after the file's name and the line number. Returns -EINVAL. */
int input_fail(const struct input *input, struct error *error, const char *format, ...)
	__printf(3, 4);

/* Returns the text of a file of under @limit bytes, to free(), or null after a failure. */
char *input_read_all(const char *path, size_t limit, struct error *error);

/* Cuts the next cell from *@rest, without blanks and quotes. Returns null after the last cell. */
char *input_cell(char **rest, char separator);

#endif /* PERFVAR_BASE_INPUT_H */
