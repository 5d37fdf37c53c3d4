// SPDX-License-Identifier: GPL-2.0-or-later
/* Renders a document as one page that needs no network, with its figures inside. */

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/staged.h"
#include "base/temp_file.h"
#include "base/text.h"
#include "report/render/renderer.h"

#define MAX_TEXT 4096
#define MAX_NOTES 50

struct page {
	struct document document;
	struct staged_files files;
	/* The folder of the page, and the one in which gnuplot draws. */
	char folder[PATH_MAX], figures[PATH_MAX];
	bool keeps_figures;
};

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
	"style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<style>\n"
	"body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 1200px;\n"
	"  margin: 2em auto; padding: 0 1.5em; overflow-wrap: anywhere }\n"
	"h1 { font: 600 1.5em ui-monospace, monospace; margin-bottom: .2em }\n"
	"h2 { font-size: 1.25em; margin-top: 1.7em; border-bottom: 1px solid #d8dde4 }\n"
	"code { background: #e4e8ed; padding: 0 .25em; border-radius: 3px }\n"
	".aside, figcaption { color: #5a6472; font-size: .92em; margin: .3em 0 }\n"
	".warning { background: #fff4d6; padding: .5em .9em; border-radius: 4px }\n"
	".finding { border-left: 4px solid #d55e00; background: #f6f7f9; padding: .5em 1em; margin: .7em 0 }\n"
	".finding p { margin: .15em 0 } .finding p:first-child { font-weight: 600; font-size: 1.08em }\n"
	"table { border-collapse: collapse; min-width: 50%; font-variant-numeric: tabular-nums }\n"
	"th, td { text-align: right; padding: .25em .7em; border-bottom: 1px solid #e6e9ed }\n"
	"th:first-child, td:first-child { text-align: left; min-width: 9em }\n"
	"td, h2, code { white-space: pre-wrap } .part { padding-left: 2em; color: #5a6472 }\n"
	"td + td { white-space: nowrap } .table { overflow-x: auto }\n"
	".label { display: inline-block; width: 6em; font-weight: 600 }\n"
	"th { overflow-wrap: normal }\n"
	".slower { color: #b3420b; font-weight: 600 } .faster { color: #00775a; font-weight: 600 }\n"
	"figure { margin: .6em 0 } img { max-width: 100% } .row { display: flex } .row figure { flex: 1 }\n"
	"figcaption a { color: #0072b2; margin-left: .6em }\n"
	"@media print { figcaption a { display: none } figure { break-inside: avoid } }\n"
	"</style>\n";

static const char script[] =
	"<script>\n"
	"addEventListener('load', () => document.querySelectorAll('figure').forEach(figure => {\n"
	"  const image = figure.querySelector('img');\n"
	"  for (const format of ['svg', 'png']) {\n"
	"    const link = figure.querySelector('figcaption').appendChild(document.createElement('a'));\n"
	"    link.textContent = format.toUpperCase();\n"
	"    link.download = figure.id + '.' + format;\n"
	"    link.href = image.src;\n"
	"    if (format == 'png') link.onclick = () => {\n"
	"      const canvas = document.createElement('canvas');\n"
	"      canvas.width = 2 * image.naturalWidth;\n"
	"      canvas.height = 2 * image.naturalHeight;\n"
	"      canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);\n"
	"      link.href = canvas.toDataURL();\n"
	"    };\n"
	"  }\n"
	"}));\n"
	"</script>\n</html>\n";

static struct page *page_of(struct document *document)
{
	return container_of(document, struct page, document);
}

/* Writes the first @length bytes of @raw, so that they stay text. */
static void put_text(FILE *out, const char *raw, size_t length)
{
	char text[MAX_TEXT], escaped[TEXT_ESCAPED_SIZE(MAX_TEXT)];

	snprintf(text, sizeof(text), "%.*s", (int)(length < MAX_TEXT ? length : MAX_TEXT), raw);
	for (const char *at = text_escape(escaped, text); *at; at++) {
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	}
}

/* @before and @after are markup. */
static void put_between(FILE *out, const char *before, const char *text, const char *after)
{
	fputs(before, out);
	put_text(out, text, SIZE_MAX);
	fputs(after, out);
}

static size_t row_limit(size_t in_text, size_t on_page)
{
	return on_page;
}

static void put_heading(struct document *document, const char *title)
{
	put_between(document->out, "<h2>", title, "</h2>\n");
}

static void put_paragraph(struct document *document, enum paragraph_style style, const char *text)
{
	if (*text)
		put_between(document->out,
			    style == PARAGRAPH_WARNING ? "<p class=warning>" : "<p class=aside>",
			    text, "</p>\n");
}

static void put_table(struct document *document, const struct shown_table *table)
{
	FILE *out = document->out;

	put_heading(document, table->title);
	fputs("<div class=table><table>", out);
	for (size_t i = 0; table->nr_columns && i < table->cells.count; i++) {
		const struct table_cell *cell = &table->cells.items[i];
		const char *tag = i < table->nr_columns ? "th" : "td";

		fprintf(out, "%s<%s%s%s>", i % table->nr_columns ? "" : "\n<tr>", tag,
			cell->style ? " class=" : "", cell->style ?: "");
		put_text(out, cell->text, SIZE_MAX);
		fprintf(out, "</%s>", tag);
	}
	fputs("</table></div>\n", out);
	array_for_each(footnote, &table->footnotes)
		put_paragraph(document, PARAGRAPH_LINE, *footnote);
}

static void put_fact(struct document *document, const char *label, bool is_alarming,
		     const char *text)
{
	put_between(document->out,
		    is_alarming ? "<p class=warning><span class=label>" :
				  "<p class=aside><span class=label>",
		    label, "</span> ");
	put_between(document->out, "", text, "</p>\n");
}

static void put_entry(struct document *document, const struct document_entry *entry)
{
	const char *rest = entry->headline;
	FILE *out = document->out;

	fputs("<div class=finding><p>", out);
	if (entry->name_length) {
		/* The name's backquotes are for text, and give way to an element here. */
		put_text(out, rest, entry->name_at - 1);
		fputs("<code>", out);
		put_text(out, rest + entry->name_at, entry->name_length);
		fputs("</code>", out);
		rest += entry->name_at + entry->name_length + 1;
	}
	put_between(out, "", rest, "</p>\n");
	put_between(out, "<p>", entry->evidence, "</p>");
	put_between(out, "<p>Try: ", entry->advice, ".</p></div>\n");
}

static void put_notes(struct document *document, const struct notes *notes)
{
	size_t count = notes_count(notes);

	for (size_t i = 0; i < count && i < MAX_NOTES; i++)
		document_paragraph(document, PARAGRAPH_PLAIN, "%s: %s", notes_get(notes, i)->what,
				   notes_get(notes, i)->why);
	if (count > MAX_NOTES)
		document_paragraph(document, PARAGRAPH_PLAIN, "%zu more are in the JSON.",
				   count - MAX_NOTES);
}

static void put_base64(FILE *out, FILE *in)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (;;) {
		uint8_t bytes[3] = { 0 };
		size_t count = fread(bytes, 1, sizeof(bytes), in);
		uint32_t bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];

		if (!count)
			return;
		for (size_t i = 0; i < 4; i++)
			fputc(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
	}
}

/* A figure goes in as an image, so that nothing in it can act on the page. */
static void put_figure(struct document *document, struct plot *plot, const char *description)
{
	struct page *page = page_of(document);
	char path[2 * PATH_MAX];
	struct error error;
	FILE *svg = NULL;
	int err;

	plot->folder = page->figures;
	plot->formats = page->keeps_figures ? "svg png pdf eps" : "svg";
	snprintf(path, sizeof(path), "%s/%s.svg", page->figures, plot->name);
	err = plot_draw(plot, &error);
	if (!err)
		svg = fopen(path, "re");
	if (!svg) {
		err = err ?: error_set(&error, -errno, "cannot read %s: %s", path, strerror(errno));
		document_fail(document, err, &error);
		return;
	}

	fprintf(document->out, "<figure id=\"%s\">", plot->name);
	put_between(document->out, "<img alt=\"", description,
		    "\" src=\"data:image/svg+xml;base64,");
	put_base64(document->out, svg);
	fclose(svg);
	put_between(document->out, "\"><figcaption>", description, "</figcaption></figure>\n");
}

static void put_figure_row(struct document *document, bool is_start)
{
	fputs(is_start ? "<div class=row>\n" : "</div>\n", document->out);
}

static int close_page(struct document *document, int err, struct error *error)
{
	struct page *page = page_of(document);

	if (document->out) {
		put_paragraph(
			document, PARAGRAPH_PLAIN,
			"Made by perfvar " PERFVAR_VERSION
			". With --figures DIR it also saves each figure as PNG, SVG, PDF and EPS.");
		fputs(script, document->out);
	}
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
		.notes = put_notes,
		.figure = put_figure,
		.figure_row = put_figure_row,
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
	put_between(page->document.out, "<title>perfvar: ", title, "</title>");
	put_between(page->document.out, "<h1>", title, "</h1>\n");
	return &page->document;
}
