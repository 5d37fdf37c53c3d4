// SPDX-License-Identifier: GPL-2.0-or-later
/* Renders a document as text for a terminal. */

#include <stdlib.h>
#include <sys/param.h>

#include "report/render/renderer.h"
#include "report/render/text_table.h"

#define LABEL_WIDTH 9
#define INDENT 2
#define NOTE_INDENT 4
#define ENTRY_INDENT 5

struct text_document {
	struct document document;
	/* A table is set apart by an empty line, unless it is the first thing in the document. */
	bool has_text;
};

/* Returns the document's stream for printing. */
static FILE *start_text(struct document *document, bool is_set_apart)
{
	struct text_document *text = container_of(document, struct text_document, document);

	if (is_set_apart && text->has_text)
		fputc('\n', document->out);
	text->has_text = true;
	return document->out;
}

static size_t row_limit(size_t in_text, size_t on_page)
{
	return in_text;
}

static int close_text(struct document *document, int err, struct error *error)
{
	free(container_of(document, struct text_document, document));
	return err;
}

static void print_table(struct document *document, const struct shown_table *table)
{
	struct text_table layout = { .columns = table->nr_columns };

	array_for_each(cell, &table->cells)
		text_table_cell(&layout, "%*s%s", INDENT * cell->indent, "", cell->text);
	text_table_print(&layout, start_text(document, true));
	array_for_each(footnote, &table->footnotes)
		text_paragraph(document->out, *footnote, 0, 0);
}

static void print_heading(struct document *document, const char *title)
{
	fprintf(start_text(document, true), "%s\n", title);
}

/* Prints @text after @lead, and indents its later lines by @indent. */
static void print_after(FILE *out, const char *lead, const char *text, int indent)
{
	fputs(lead, out);
	text_paragraph(out, text, strlen(lead), indent);
}

static void print_paragraph(struct document *document, enum paragraph_style style, const char *text)
{
	if (style == PARAGRAPH_LINE)
		fprintf(start_text(document, false), "%s\n", text);
	else if (style == PARAGRAPH_PLAIN)
		print_after(start_text(document, false), "", text, 0);
	else if (style == PARAGRAPH_INDENTED)
		print_after(document->out, "  ", text, INDENT);
}

static void print_fact(struct document *document, const char *label, bool is_alarming,
		       const char *text)
{
	fprintf(start_text(document, false), "%-*s", LABEL_WIDTH, label);
	text_paragraph(document->out, text, LABEL_WIDTH, LABEL_WIDTH);
}

static void print_entry(struct document *document, const struct document_entry *entry)
{
	char number[32];

	snprintf(number, sizeof(number), "  %zu. ", entry->number);
	print_after(document->out, number, entry->headline, ENTRY_INDENT);
	print_after(document->out, "     ", entry->evidence, ENTRY_INDENT);
	print_after(document->out, "     Advice: ", entry->advice, ENTRY_INDENT);
}

/* Neighbours with the same sentence share a paragraph. */
static void print_notes(struct document *document, const struct notes *notes)
{
	char text[4096];
	size_t length = 0;

	notes_for_each(note, notes) {
		const struct note *next = notes_get(notes, note - notes->list.items + 1);
		bool is_shared = next && !strcmp(note->why, next->why);

		length += snprintf(text + length, sizeof(text) - length, "%s%s%s", note->what,
				   is_shared ? ", " : ": ", is_shared ? "" : note->why);
		length = MIN(length, sizeof(text) - 1);
		if (!is_shared) {
			print_after(document->out, "  ", text, NOTE_INDENT);
			length = 0;
		}
	}
}

struct document *document_open_text(FILE *out, struct error *error)
{
	static const struct renderer_ops ops = {
		.row_limit = row_limit,
		.close = close_text,
		.table = print_table,
		.heading = print_heading,
		.paragraph = print_paragraph,
		.fact = print_fact,
		.entry = print_entry,
		.notes = print_notes,
	};
	struct text_document *text = malloc(sizeof(*text));

	if (!text) {
		error_no_memory(error);
		return NULL;
	}
	*text = (struct text_document){ { &ops, out } };
	return &text->document;
}
