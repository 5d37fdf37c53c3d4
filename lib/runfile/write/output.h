/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file of the run folder, appended to in large blocks. */
#ifndef PERFVAR_RUNFILE_WRITE_OUTPUT_H
#define PERFVAR_RUNFILE_WRITE_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

#define OUTPUT_BUFFER_SIZE (256U << 10)

struct output {
	int fd;
	/* The first failure, as an errno. Later data is discarded, so no hole appears. */
	int error;
	/* Kept by the file's writer, so that a reader can tell what is missing. */
	uint64_t rows;
	size_t used;
	char *buffer;
};

/* Takes over @fd. */
int output_open(struct output *output, int fd);

/* Does nothing for a zeroed or closed output. */
void output_close(struct output *output);

/* Returns room for @size bytes, at most a buffer. output_commit() takes their end. */
void *output_reserve(struct output *output, size_t size);
void output_commit(struct output *output, const void *end);

void output_text(struct output *output, const char *text);
void output_number(struct output *output, uint64_t number);

/* A comma, then the number. */
void output_cell(struct output *output, uint64_t number);

/* Users' text as a cell, which a spreadsheet must not take for a formula. */
void output_guarded(struct output *output, const char *text, bool is_quoted);

void output_flush(struct output *output);

#endif /* PERFVAR_RUNFILE_WRITE_OUTPUT_H */
