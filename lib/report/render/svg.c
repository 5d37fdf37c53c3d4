// SPDX-License-Identifier: GPL-2.0-or-later
/* Copies an SVG file, and replaces the sequences that gnuplot has failed to escape. */

#include <limits.h>
#include <stdlib.h>

#include "base/staged.h"
#include "base/text.h"
#include "report/render/svg.h"

/* With the terminal's options that we use, gnuplot writes the first two only for users' text. */
static const struct {
	const char *written, *meant;
} escapes[] = {
	{ "]]>", "]]&gt;" },
	{ "&#x", "&amp;#x" },
	{ "<text>", "<text xml:space=\"preserve\">" },
};

static void copy_line(FILE *out, const char *line)
{
	while (*line) {
		const char *rest = NULL;

		for (size_t i = 0; !rest && i < ARRAY_SIZE(escapes); i++) {
			rest = *line == *escapes[i].written ? text_after(line, escapes[i].written) :
							      NULL;
			if (rest)
				fputs(escapes[i].meant, out);
		}
		if (!rest)
			fputc(*line, out);
		line = rest ?: line + 1;
	}
}

int svg_escape_text(const char *folder, const char *name, struct error *error)
{
	struct staged_files files = { .folder = folder };
	char path[2 * PATH_MAX], *line = NULL;
	size_t size = 0;
	FILE *in, *out;

	snprintf(path, sizeof(path), "%s/%s.svg", folder, name);
	in = fopen(path, "re");
	if (!in)
		return error_set(error, -errno, "cannot read %s: %s", path, strerror(errno));

	out = staged_open(&files, "%s.svg", name);
	while (out && getline(&line, &size, in) > 0)
		copy_line(out, line);
	free(line);
	fclose(in);
	return staged_finish(&files, 0, error);
}
