// SPDX-License-Identifier: GPL-2.0-or-later
/* Aligns the cells of a table, and wraps paragraphs. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "report/render/text_table.h"

#define LINE_WIDTH 79
#define MAX_COLUMNS 64

void text_table_cell(struct text_table *table, const char *format, ...)
{
	char **cell = array_push(&table->cells);
	va_list arguments;

	va_start(arguments, format);
	if (cell && vasprintf(cell, format, arguments) < 0)
		*cell = NULL;
	table->is_out_of_memory |= !cell || !*cell;
	va_end(arguments);
}

void text_table_headings(struct text_table *table, ...)
{
	const char *heading;
	va_list headings;

	va_start(headings, table);
	while ((heading = va_arg(headings, const char *)))
		text_table_cell(table, "%s", heading);
	va_end(headings);
	text_table_end_row(table);
}

void text_table_end_row(struct text_table *table)
{
	if (!table->columns)
		table->columns = table->cells.count;
	while (!table->is_out_of_memory && table->cells.count % table->columns)
		text_table_cell(table, "%s", "");
}

/* Counts the characters in @length bytes of UTF-8. */
static size_t width_of(const char *text, size_t length)
{
	size_t width = 0;

	for (size_t i = 0; i < length; i++)
		width += (text[i] & 0xc0) != 0x80;
	return width;
}

static void print_row(FILE *out, char *const *cells, const size_t *widths, size_t columns)
{
	size_t owed = 0;

	/* Spaces are printed only before text, so that no line ends in them. */
	for (size_t i = 0; i < columns; i++) {
		size_t padding = widths[i] - width_of(cells[i], strlen(cells[i]));

		owed += i ? 2 + padding : 0;
		if (*cells[i]) {
			fprintf(out, "%*s%s", (int)owed, "", cells[i]);
			owed = 0;
		}
		owed += i ? 0 : padding;
	}
	fputc('\n', out);
}

static void print_rows(const struct text_table *table, FILE *out)
{
	size_t columns = MIN(table->columns, MAX_COLUMNS), widths[MAX_COLUMNS] = { 0 };
	char **cells = table->cells.items;

	for (size_t row = 0; row < table->cells.count; row += table->columns)
		for (size_t i = 0; i < columns; i++)
			widths[i] = MAX(widths[i],
					width_of(cells[row + i], strlen(cells[row + i])));
	for (size_t row = 0; row < table->cells.count; row += table->columns)
		print_row(out, cells + row, widths, columns);
}

void text_table_print(struct text_table *table, FILE *out)
{
	if (table->is_out_of_memory)
		fputs("(This table is left out, because memory ran out.)\n", out);
	else
		print_rows(table, out);
	array_for_each(cell, &table->cells)
		free(*cell);
	free(table->cells.items);
}

/* A command that fixes something stays on one line, so that it can be copied. */
static size_t next_word_length(const char *text)
{
	return strcspn(text, strncmp(text, "fix: ", strlen("fix: ")) ? " " : ";");
}

void text_paragraph(FILE *out, const char *text, size_t column, size_t indent)
{
	for (bool is_first = true; *text; is_first = false) {
		size_t length = next_word_length(text), width = width_of(text, length);

		if (!is_first && column + 1 + width > LINE_WIDTH)
			column = fprintf(out, "\n%*s", (int)indent, "") - 1;
		else if (!is_first && *text != ';')
			column += fprintf(out, " ");
		fprintf(out, "%.*s", (int)length, text);
		column += width;
		text += length + strspn(text + length, " ");
	}
	fputc('\n', out);
}
