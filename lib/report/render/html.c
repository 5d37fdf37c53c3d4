// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "report/render/html.h"

#define MAX_TEXT 2048
#define MAX_NOTES 50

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
	"table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
	"th, td { text-align: right; padding: .25em .7em; border-bottom: 1px solid #e6e9ed }\n"
	"th:first-child, td:first-child, th:last-child, td:last-child { text-align: left }\n"
	"td, h2, code { white-space: pre-wrap } .part { padding-left: 2em; color: #5a6472 }\n"
	"td + td { white-space: nowrap } td:last-child { white-space: normal }\n"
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

static void put_text(FILE *out, const char *raw)
{
	char text[MAX_TEXT], escaped[TEXT_ESCAPED_SIZE(MAX_TEXT)];

	snprintf(text, sizeof(text), "%s", raw);
	for (const char *at = text_escape(escaped, text); *at; at++) {
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	}
}

void html_element(struct html *html, const char *tag, const char *format, ...)
{
	char text[MAX_TEXT];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	fprintf(html->out, "<%s>", tag);
	put_text(html->out, text);
	fprintf(html->out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_table(struct html *html, ...)
{
	const char *heading;
	va_list headings;

	fputs("<table>\n<tr>", html->out);
	va_start(headings, html);
	while ((heading = va_arg(headings, const char *)))
		html_element(html, "th", "%s", heading);
	va_end(headings);
}

void html_notes(struct html *html, const char *title, const struct notes *notes)
{
	size_t count = notes_count(notes);

	if (count)
		html_element(html, "h2", "%s", title);
	for (size_t i = 0; i < count && i < MAX_NOTES; i++)
		html_element(html, "p class=aside", "%s: %s", notes_get(notes, i)->what,
			     notes_get(notes, i)->why);
	if (count > MAX_NOTES)
		html_element(html, "p class=aside", "%zu more are in the JSON.", count - MAX_NOTES);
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

/* As an image, nothing in it can act on the page. */
void html_figure(struct html *html, struct plot *plot, const char *description)
{
	char path[2 * PATH_MAX];
	struct error later;
	FILE *svg;
	int err;

	plot->folder = html->figures;
	plot->formats = html->keeps_figures ? "svg png pdf eps" : "svg";
	err = plot_draw(plot, html->err ? &later : &html->error);
	html->err = html->err ?: err;
	if (html->err)
		return;

	snprintf(path, sizeof(path), "%s/%s.svg", html->figures, plot->name);
	svg = fopen(path, "re");
	if (!svg) {
		html->err = error_set(&html->error, -errno, "cannot read %s: %s", path,
				      strerror(errno));
		return;
	}
	fprintf(html->out, "<figure id=\"%s\"><img alt=\"", plot->name);
	put_text(html->out, description);
	fputs("\" src=\"data:image/svg+xml;base64,", html->out);
	put_base64(html->out, svg);
	fclose(svg);
	fputs("\">", html->out);
	html_element(html, "figcaption", "%s", description);
	fputs("</figure>\n", html->out);
}

int html_open(struct html *html, const char *path, const char *figures, const char *title,
	      struct error *error)
{
	*html = (struct html){ .keeps_figures = figures };
	snprintf(html->folder, sizeof(html->folder), "%s", path ?: "");
	html->files.folder = dirname(html->folder);
	if (path)
		html->out = staged_open(&html->files, "%s", basename(strdupa(path)));
	else
		html->out = fopen("/dev/null", "we");
	if (!html->out)
		return staged_finish(&html->files, 0, error) ?: error_no_memory(error);

	snprintf(html->figures, sizeof(html->figures), "%s%s",
		 figures		  ?:
			 getenv("TMPDIR") ?:
					    "/tmp",
		 figures ? "" : "/perfvar-XXXXXX");
	if (!figures && !mkdtemp(html->figures))
		return staged_finish(&html->files,
				     error_set(error, -errno, "cannot make %s: %s; set TMPDIR",
					       html->figures, strerror(errno)),
				     error);
	fputs(head, html->out);
	html_element(html, "title", "perfvar: %s", title);
	html_element(html, "h1", "%s", title);
	return 0;
}

int html_close(struct html *html, struct error *error)
{
	html_element(html, "p class=aside",
		     "Made by perfvar " PERFVAR_VERSION
		     ". With --figures DIR it also saves each figure as PNG, SVG, PDF and EPS.");
	fputs(script, html->out);
	if (!html->files.entries.count)
		fclose(html->out);
	if (!html->keeps_figures)
		file_remove_tree(html->figures);
	if (html->err)
		*error = html->error;
	return staged_finish(&html->files, html->err, error);
}
