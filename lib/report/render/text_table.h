/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lays out tables and paragraphs for a terminal. */
#ifndef PERFVAR_REPORT_RENDER_TEXT_TABLE_H
#define PERFVAR_REPORT_RENDER_TEXT_TABLE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/array.h"
#include "base/macros.h"
#include "report/render/number_text.h"

/* The first column is aligned left, and the others right. A zeroed table is empty. */
struct text_table {
	DECLARE_ARRAY(char *, cells);
	size_t columns;
	bool is_out_of_memory;
};

void text_table_cell(struct text_table *table, const char *format, ...) __printf(2, 3);

/* The first row sets the number of columns, and later rows are padded to that number. */
void text_table_end_row(struct text_table *table);

/* Adds a whole row. The list of texts ends with a null. */
void text_table_headings(struct text_table *table, ...) __attribute__((sentinel));

/* Prints the table and frees it. If memory ran out, it prints that in the table's place. */
void text_table_print(struct text_table *table, FILE *out);

/* Breaks @text into lines. The cursor is at @column, and later lines start at @indent. */
void text_paragraph(FILE *out, const char *text, size_t column, size_t indent);

#endif /* PERFVAR_REPORT_RENDER_TEXT_TABLE_H */
