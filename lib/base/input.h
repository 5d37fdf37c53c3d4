/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A text file that a user brings. It may be gzipped, be in UTF-16, start with a byte order
 * mark and have any line ends; readers see UTF-8 with a newline after each line.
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
	/* For messages. */
	const char *name;
	unsigned long line_number;
	/* Its first thousands of bytes, to tell its format by. Good until the first read. */
	const char *head;
	DECLARE_ARRAY(char, line);
	struct decoder *decoder;
};

/* @path may be "-". Call input_close() unless it fails. */
int input_open(struct input *input, const char *path, struct error *error);

/* @err is what the reader made of it. If the file itself was at fault, that is returned. */
int input_close(struct input *input, int err, struct error *error);

/* Returns 1 with the next line, less its end and the blanks around it, and 0 after the last. */
int input_line(struct input *input, char **line, struct error *error);

/* Returns -EINVAL, and puts the file's name and the line before the message. */
int input_fail(const struct input *input, struct error *error, const char *format, ...)
	__printf(3, 4);

/* All of a file of under @limit bytes, as memory to free(). Null after a failure. */
char *input_read_all(const char *path, size_t limit, struct error *error);

/* Cuts the next cell from *rest, less blanks and quotes. Null after the last. */
char *input_cell(char **rest, char separator);

#endif /* PERFVAR_BASE_INPUT_H */
