/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One file of one rank, while a decoder reads it. This counts its rows, checks them against the
 * manifest, and turns what is wrong into a note.
 */
#ifndef PERFVAR_RUNFILE_READ_FILE_H
#define PERFVAR_RUNFILE_READ_FILE_H

#include <limits.h>
#include <stdio.h>

#include "base/table.h"
#include "base/text.h"
#include "runfile/read/decoder.h"

struct run_file {
	struct scan *scan;
	struct run *run;
	struct run_rank *rank;
	/* The file's name without and with its rank's prefix. */
	const char *kind;
	char name[NAME_MAX + 1];
	FILE *stream;
	uint64_t rows, bad_rows;
	/* The contents show that another run has written this file. */
	bool is_foreign;
	/* The first thing that was found wrong, or an empty text. */
	struct error problem;
};

/* Opens a regular file of the folder. Returns null, with errno set, if that fails. */
FILE *run_open_stream(const struct run *run, const char *name);

/* Returns whether a file that not every run has is there, or should be by the manifest. */
bool run_file_is_expected(const struct run *run, const struct run_rank *rank, const char *kind);

/* Returns false, after noting why, if the file cannot be read. */
bool run_file_open(struct run_file *file, struct scan *scan, struct run_rank *rank,
		   const char *kind);

/* Closes the file, and notes any problem and any difference from what the manifest says. */
void run_file_close(struct run_file *file);

/*
 * A file of calls may still be growing, but each scan must give the same calls. So its decoder
 * keeps how far it has read, in a unit of its own, and reads no further in later scans. The extent
 * is UINT64_MAX until one has been kept. Keeping one fails with -ENOMEM.
 */
uint64_t run_file_extent(const struct run_file *file);
int run_file_keep_extent(struct run_file *file, uint64_t extent);

/* Checks that the time of a row lies within the run, or extends a run whose end is unknown. */
void run_file_saw_time(struct run_file *file, uint64_t time_ns);

/* How to decode a CSV file. The functions describe an -EINVAL in @error. */
struct run_table_format {
	/* The header is the first line with this column. */
	const char *key_column;
	/* After -EINVAL the whole file is left out. */
	int (*header)(struct run_file *file, const struct table *table, struct error *error);
	/* After -EINVAL only the row is left out. */
	int (*row)(struct run_file *file, const struct table *table, struct error *error);
};

/* Finds the column of each heading in @headings, which are separated by commas. */
int run_table_require(const struct table *table, const char *headings, int *columns,
		      struct error *error);

/* Converts the cells of @count columns. Those in the mask @optional may be empty, and give zero. */
int run_table_numbers(const struct table *table, const int *columns, size_t count,
		      unsigned int optional, uint64_t *values, struct error *error);

#define RUN_TEXT_LENGTH 255

/* A text from a cell, cut to the length above and then escaped. */
struct run_text {
	char text[TEXT_ESCAPED_SIZE(RUN_TEXT_LENGTH)];
};

/* Puts a cell that output_quoted() has written into @text. Returns that, or null if it is empty. */
const char *run_table_text(struct run_text *text, const struct table *table, int column);

/* Reads @stream, which holds the file's rows as CSV. Damage is noted, and is no failure. */
int run_file_read_table(struct run_file *file, FILE *stream, const struct run_table_format *format);

/* Opens the CSV file @kind of @rank, reads it and closes it. */
int run_file_decode_table(struct run_file *file, struct scan *scan, struct run_rank *rank,
			  const char *kind, const struct run_table_format *format);

#endif /* PERFVAR_RUNFILE_READ_FILE_H */
