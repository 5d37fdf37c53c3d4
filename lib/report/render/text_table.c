// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli.h"
#include "report/render/text_table.h"

#define LINE_WIDTH 79
#define MAX_COLUMNS 64
#define EXACT_BELOW 100000

/* Scales @value by thousands through @prefixes, which end with null. */
static struct figure scaled(double value, const char *const *prefixes, const char *unit)
{
	struct figure figure;

	for (; value >= 999.5 && prefixes[1]; prefixes++)
		value /= 1000;
	snprintf(figure.text, sizeof(figure.text), "%.*f%s%s", value < 9.995 ? 2 : value < 99.95,
		 value, *prefixes, unit);
	return figure;
}

static struct figure whole(double value, const char *unit)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), "%.0f%s", value, unit);
	return figure;
}

struct figure figure_count(double count)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E", NULL };

	return count < EXACT_BELOW ? whole(count, "") : scaled(count, prefixes, "");
}

struct figure figure_time(double ns)
{
	static const char *const prefixes[] = { " n", " u", " m", " ", NULL };

	return ns < 999.5 ? whole(ns, " ns") : scaled(ns, prefixes, "s");
}

struct figure figure_si(double value, const char *unit)
{
	static const char *const prefixes[] = { " u", " m", " ", " k", " M", " G", NULL };

	return scaled(value * PPM, prefixes, unit);
}

void grid_cell(struct grid *grid, const char *format, ...)
{
	char **cell = cli_need(array_push(&grid->cells));
	va_list arguments;

	va_start(arguments, format);
	if (vasprintf(cell, format, arguments) < 0)
		cli_need(NULL);
	va_end(arguments);
}

void grid_headings(struct grid *grid, ...)
{
	const char *heading;
	va_list headings;

	va_start(headings, grid);
	while ((heading = va_arg(headings, const char *)))
		grid_cell(grid, "%s", heading);
	va_end(headings);
	grid_end_row(grid);
}

void grid_end_row(struct grid *grid)
{
	if (!grid->columns)
		grid->columns = grid->cells.count;
	while (grid->cells.count % grid->columns)
		grid_cell(grid, "%s", "");
}

/* In characters, for UTF-8. */
static size_t width_of(const char *text, size_t length)
{
	size_t width = 0;

	for (size_t i = 0; i < length; i++)
		width += (text[i] & 0xc0) != 0x80;
	return width;
}

static void print_row(char *const *cells, const size_t *widths, size_t columns)
{
	size_t owed = 0;

	/* Spaces are printed only before text, so that no line ends in them. */
	for (size_t i = 0; i < columns; i++) {
		size_t padding = widths[i] - width_of(cells[i], strlen(cells[i]));

		owed += i ? 2 + padding : 0;
		if (*cells[i]) {
			printf("%*s%s", (int)owed, "", cells[i]);
			owed = 0;
		}
		owed += i ? 0 : padding;
	}
	putchar('\n');
}

void grid_print(struct grid *grid)
{
	size_t columns = MIN(grid->columns, MAX_COLUMNS), widths[MAX_COLUMNS] = { 0 };
	char **cells = grid->cells.items;

	for (size_t row = 0; row < grid->cells.count; row += grid->columns)
		for (size_t i = 0; i < columns; i++)
			widths[i] = MAX(widths[i],
					width_of(cells[row + i], strlen(cells[row + i])));
	for (size_t row = 0; row < grid->cells.count; row += grid->columns)
		print_row(cells + row, widths, columns);

	array_for_each(cell, &grid->cells)
		free(*cell);
	free(cells);
}

/* A command that fixes something stays on one line, so that it can be copied. */
static size_t next_word_length(const char *text)
{
	return strcspn(text, strncmp(text, "fix: ", strlen("fix: ")) ? " " : ";");
}

void layout_paragraph(const char *text, size_t column, size_t indent)
{
	for (bool is_first = true; *text; is_first = false) {
		size_t length = next_word_length(text), width = width_of(text, length);

		if (!is_first && column + 1 + width > LINE_WIDTH)
			column = printf("\n%*s", (int)indent, "") - 1;
		else if (!is_first && *text != ';')
			column += printf(" ");
		printf("%.*s", (int)length, text);
		column += width;
		text += length + strspn(text + length, " ");
	}
	putchar('\n');
}
