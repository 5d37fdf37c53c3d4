// SPDX-License-Identifier: GPL-2.0-or-later

#include <limits.h>
#include <string.h>

#include "plot.h"
#include "util/program.h"
#include "util/staged.h"

/* Between single quotes gnuplot expands nothing. */
static void quote(FILE *out, const char *before, const char *text, const char *after)
{
	fprintf(out, "%s'", before);
	for (; *text; text++) {
		if (*text == '\'' || *text == '`')
			fputs("''", out);
		else
			fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
	}
	fprintf(out, "'%s", after);
}

static void print_data(FILE *out, const struct plot *plot)
{
	const json_t *x, *line;
	const char *title;
	size_t i;

	json_array_foreach(plot->xs, i, x) {
		fprintf(out, "%.10g", json_number_value(x));
		json_object_foreach(plot->lines, title, line)
			fprintf(out, " %.10g", json_number_value(json_array_get(line, i)));
		fputc('\n', out);
	}
}

static void print_script(FILE *out, const struct plot *plot)
{
	const json_t *line;
	const char *title;
	int column = 2;

	quote(out, "name = ", plot->name, "\n");
	quote(out, "face = ", plot->font, "\n");
	quote(out, "set title ", plot->title, "\n");
	quote(out, "set xlabel ", plot->x_label, "\n");
	quote(out, "set ylabel ", plot->y_label, "\n");
	fprintf(out, "set key outside top\nset grid\n%s%s",
		plot->is_x_logarithmic ? "set logscale x\n" : "",
		plot->is_y_logarithmic ? "set logscale y\n" : "");
	fputs("do for [kind in 'png pdf eps'] {\n"
	      "\teval 'set terminal '.kind.'cairo noenhanced font face.\",12\" size '."
	      "(kind eq 'png' ? '900,540' : '6,3.6')\n"
	      "\tset output name.'.'.kind\n\tplot ",
	      out);
	json_object_foreach(plot->lines, title, line) {
		fprintf(out, "%sname.'.dat' using 1:%d with %s linewidth 2 ",
			column > 2 ? ", \\\n\t\t" : "", column,
			plot->has_steps ? "steps" : "lines");
		quote(out, "title ", title, "");
		column++;
	}
	fputs("\n}\n", out);
}

int plot_draw(const struct plot *plot, struct error *error)
{
	struct staged_files files = { .folder = plot->folder };
	char script[NAME_MAX + 8], said[sizeof(error->text)];
	FILE *out = staged_open(&files, "%s.dat", plot->name);

	if (out)
		print_data(out, plot);
	out = staged_open(&files, "%s.gp", plot->name);
	if (out)
		print_script(out, plot);

	snprintf(script, sizeof(script), "./%s.gp", plot->name);
	return staged_finish(&files, 0, error) ?:
		       program_filter((const char *[]){ "gnuplot", "--default-settings", script,
							NULL },
				      plot->folder, "", said, sizeof(said), error);
}

bool plot_has_font(const char *font)
{
	char found[sizeof(struct error)];
	struct error ignored;

	return program_filter((const char *[]){ "fc-match", "-f", "%{family}", "--", font, NULL },
			      NULL, "", found, sizeof(found), &ignored) ||
	       strcasestr(found, font);
}
