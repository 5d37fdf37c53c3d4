/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads a CSV file with a header, a line at a time, also as an editor or a
 * spreadsheet saves it: any line ends, a byte order mark, semicolons, tabs or
 * bars, quotes, other letter case, and title or empty rows.
 */
#ifndef PERFVAR_BASE_TABLE_H
#define PERFVAR_BASE_TABLE_H

#include <csv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/array.h"
#include "base/error.h"

#define TABLE_MAX_LINE 65536
#define TABLE_MAX_TITLE_LINES 100

struct table_cells {
	DECLARE_ARRAY(char, text);
	DECLARE_ARRAY(size_t, starts);
	bool out_of_memory;
};

struct table {
	FILE *file;
	struct csv_parser parser;
	unsigned long line_number;
	struct table_cells header;
	struct table_cells row;
	size_t line_length;
	bool line_is_whole;
	/* Set after opening a file that a user made: it may lack a last line end, and round. */
	bool is_users;
	/* The buffer has room for @max_line bytes and a terminator. */
	char *line;
	size_t max_line;
};

/*
 * Takes the first line that has @key_column for the header. Errors name the place
 * and the cause, but leave the file's name to the caller. @file stays the caller's.
 */
int table_open(struct table *table, FILE *file, const char *key_column, struct error *error);
void table_close(struct table *table);

/* Lets the rows after the header have up to @max_line bytes. Fails with -ENOMEM. */
int table_set_max_line(struct table *table, size_t max_line);

/* A column's number, or -1. */
int table_column(const struct table *table, const char *name);

/* The same, for a heading that may be behind the guard which a spreadsheet drops. */
int table_guarded_column(const struct table *table, const char *name);

/* Null past the last. */
const char *table_heading(const struct table *table, int column);

/* The same as table_column(), but fails with -EINVAL if there is none. */
int table_require(const struct table *table, const char *name, int *column, struct error *error);

/* Returns 1 for a row and 0 at the end. After -EINVAL, the next row can be read. */
int table_next(struct table *table, struct error *error);

/* Empty for column -1. */
const char *table_text(const struct table *table, int column);

/* Fails with -EINVAL unless the cell is a whole number that is given in full. */
int table_number(const struct table *table, int column, uint64_t *value, struct error *error);

/* Any finite number, with a decimal point or comma, unless that could mark thousands. */
int table_real(const struct table *table, int column, double *value, struct error *error);

#endif /* PERFVAR_BASE_TABLE_H */
