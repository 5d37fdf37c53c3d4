/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A file of the run folder, which is appended to in large blocks. The writing functions return no
 * error; the first failure is kept in the output.
 */
#ifndef PERFVAR_RUNFILE_WRITE_OUTPUT_H
#define PERFVAR_RUNFILE_WRITE_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

#define OUTPUT_BUFFER_SIZE (256U << 10)

struct output {
	int fd;
	/* The errno of the first failure. Later data is discarded, so that the file has no hole. */
	int error;
	/*
	 * The number of rows written. The manifest stores it, so a reader can tell if some are
	 * lost.
	 */
	uint64_t rows;
	size_t used;
	char *buffer;
};

/* Takes over @fd, even if it fails with -ENOMEM. */
int output_open(struct output *output, int fd);

/* Flushes and closes the file. This does nothing for a zeroed or closed output. */
void output_close(struct output *output);

/*
 * Returns room for @size bytes, which may be at most OUTPUT_BUFFER_SIZE. Once the caller has filled
 * some of it, output_commit() takes the end of that part.
 */
void *output_reserve(struct output *output, size_t size);
void output_commit(struct output *output, const void *end);

void output_text(struct output *output, const char *text);
void output_number(struct output *output, uint64_t number);

/* These write a comma and then the number. The second leaves the cell empty unless @is_known. */
void output_cell(struct output *output, uint64_t number);
void output_cell_if(struct output *output, bool is_known, uint64_t number);

/* Writes users' text as cell_write() does, with no comma before it. */
void output_quoted(struct output *output, const char *text, bool always_quotes);

/* Ends a row of a CSV file, and counts it. */
void output_end_row(struct output *output);

void output_flush(struct output *output);

#endif /* PERFVAR_RUNFILE_WRITE_OUTPUT_H */
