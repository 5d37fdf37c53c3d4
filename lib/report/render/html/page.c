// SPDX-License-Identifier: GPL-2.0-or-later
/* Renders a document as one page that needs no network, with its figures inside. */

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/temp_file.h"
#include "report/render/html/page.h"

#define MAX_NOTES 50

/* The policy lets the page load nothing, whatever should get into it. */
static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
	"style-src 'unsafe-inline'; script-src 'unsafe-inline' data:\">\n";

/* The build makes these lists of bytes from the .css and .js files in this folder. */
static const unsigned char style_sheet[] = {
#include <page_style.inc>
};

static const unsigned char script[] = {
#include <page_script.inc>
};

static size_t row_limit(size_t in_text, size_t on_page)
{
	return on_page;
}

static void put_heading(struct document *document, const char *title)
{
	html_between(document->out, "<h2>", title, "</h2>\n");
}

static void put_paragraph(struct document *document, enum paragraph_style style, const char *text)
{
	if (*text)
		html_between(document->out,
			     style == PARAGRAPH_WARNING ? "<p class=warning>" : "<p class=aside>",
			     text, "</p>\n");
}

static void put_cell(FILE *out, const char *tag, const struct table_cell *cell)
{
	fprintf(out, "<%s", tag);
	if (cell->style)
		fprintf(out, " class=%s", cell->style);
	if (cell->indent)
		fprintf(out, " style=--depth:%d", cell->indent);
	if (cell->is_number)
		fprintf(out, " data-number=%.12g", cell->number);
	html_between(out, ">", cell->text, "");
	fprintf(out, "</%s>", tag);
}

static void put_table(struct document *document, const struct shown_table *table)
{
	FILE *out = document->out;

	put_heading(document, table->title);
	fputs("<div class=table><table><thead>", out);
	for (size_t i = 0; table->nr_columns && i < table->cells.count; i++) {
		if (i == table->nr_columns)
			fputs("<tbody>", out);
		if (i % table->nr_columns == 0)
			fputs("\n<tr>", out);
		put_cell(out, i < table->nr_columns ? "th" : "td", &table->cells.items[i]);
	}
	fputs("</table></div>\n", out);
	array_for_each(footnote, &table->footnotes)
		put_paragraph(document, PARAGRAPH_LINE, *footnote);
}

static void put_fact(struct document *document, const char *label, bool is_alarming,
		     const char *text)
{
	html_between(document->out,
		     is_alarming ? "<p class=\"fact warning\"><span>" : "<p class=fact><span>",
		     label, "</span> ");
	html_between(document->out, "<span>", text, "</span></p>\n");
}

static void put_bars(FILE *out, const struct document_entry *entry)
{
	if (!entry->nr_bars)
		return;
	fputs("<ul class=culprits aria-label=Culprits>\n", out);
	for (size_t i = 0; i < entry->nr_bars; i++) {
		const struct document_bar *bar = &entry->bars[i];
		double percent = 100 * fmin(fmax(bar->share, 0), 1);

		fprintf(out, "<li><span class=bar style=--share:%.0f%%></span><span>%.0f%%</span>",
			percent, percent);
		html_between(out, "<span>", bar->label,
			     bar->is_certain ? "</span>\n" : " <em>(probably)</em></span>\n");
	}
	fputs("</ul>\n", out);
}

static void put_entry(struct document *document, const struct document_entry *entry)
{
	const char *rest = entry->headline;
	FILE *out = document->out;

	fprintf(out, "<section class=finding><h3 data-number=%zu>", entry->number);
	if (entry->name_length) {
		/* The name's backquotes are for text, and give way to an element here. */
		html_text(out, rest, entry->name_at - 1);
		fputs("<code>", out);
		html_text(out, rest + entry->name_at, entry->name_length);
		fputs("</code>", out);
		rest += entry->name_at + entry->name_length + 1;
	}
	html_between(out, "", rest, "</h3>\n");
	put_bars(out, entry);
	html_between(out, "<p>", entry->evidence, "</p>\n");
	html_between(out, "<p><strong>Advice:</strong> ", entry->advice, "</p>\n");
}

static void end_entry(struct document *document)
{
	fputs("</section>\n", document->out);
}

static void put_notes(struct document *document, const struct notes *notes)
{
	size_t count = notes_count(notes);

	for (size_t i = 0; i < count && i < MAX_NOTES; i++)
		document_paragraph(document, PARAGRAPH_PLAIN, "%s: %s", notes_get(notes, i)->what,
				   notes_get(notes, i)->why);
	if (count > MAX_NOTES)
		document_paragraph(document, PARAGRAPH_PLAIN,
				   "perfvar report --json lists %zu more.", count - MAX_NOTES);
}

static void put_end(struct page *page)
{
	FILE *out = page->document.out;

	fputs("<footer>", out);
	put_paragraph(&page->document, PARAGRAPH_PLAIN,
		      "Made by perfvar " PERFVAR_VERSION
		      ". With --figures DIR, it also saves each plot as PNG, SVG, PDF and EPS.");
	if (page->has_timeline)
		html_dygraphs(out);
	fputs("</footer>\n<script>\n", out);
	fwrite(script, 1, sizeof(script), out);
	fputs("</script>\n</html>\n", out);
}

static int close_page(struct document *document, int err, struct error *error)
{
	struct page *page = page_of(document);

	if (document->out)
		put_end(page);
	if (document->out && !page->files.entries.count)
		fclose(document->out);
	if (!page->keeps_figures && *page->figures)
		file_remove_tree(page->figures);
	err = staged_finish(&page->files, err, error);
	free(page);
	return err;
}

static int open_files(struct page *page, const char *path, const char *figures, struct error *error)
{
	char folder[PATH_MAX];

	snprintf(page->folder, sizeof(page->folder), "%s", path ?: "");
	page->files.folder = dirname(page->folder);
	page->document.out = path ? staged_open(&page->files, "%s", basename(strdupa(path))) :
				    fopen("/dev/null", "we");
	if (!page->document.out) {
		*error = page->files.error;
		return page->files.err ?: error_no_memory(error);
	}

	page->keeps_figures = figures;
	snprintf(folder, sizeof(folder), "%s/perfvar-XXXXXX", temp_file_folder());
	if (!figures && !mkdtemp(folder))
		return error_set(error, -errno, "cannot make %s: %s; set TMPDIR", folder,
				 strerror(errno));
	snprintf(page->figures, sizeof(page->figures), "%s", figures ?: folder);
	return 0;
}

struct document *document_open_html(const char *path, const char *figures, const char *title,
				    struct error *error)
{
	static const struct renderer_ops ops = {
		.row_limit = row_limit,
		.close = close_page,
		.table = put_table,
		.heading = put_heading,
		.paragraph = put_paragraph,
		.fact = put_fact,
		.entry = put_entry,
		.end_entry = end_entry,
		.notes = put_notes,
		.figure = html_figure,
		.flame_graph = html_flame_graph,
		.figure_row = html_figure_row,
	};
	struct page *page = calloc(1, sizeof(*page));
	int err;

	if (!page) {
		error_no_memory(error);
		return NULL;
	}
	page->document.ops = &ops;
	err = open_files(page, path, figures, error);
	if (err) {
		close_page(&page->document, err, error);
		return NULL;
	}

	fputs(head, page->document.out);
	html_between(page->document.out, "<title>perfvar: ", title, "</title>");
	fputs("\n<style>\n", page->document.out);
	fwrite(style_sheet, 1, sizeof(style_sheet), page->document.out);
	html_between(page->document.out, "</style>\n<h1>", title, "</h1>\n");
	return &page->document;
}
