// SPDX-License-Identifier: GPL-2.0-or-later

#include <limits.h>
#include <math.h>
#include <string.h>

#include "plot.h"
#include "util/program.h"
#include "util/staged.h"

/* Shares of a stack's height. */
#define STACK_TOP 0.95
#define STACK_MIDDLE 0.55
#define STACK_BOTTOM 0.07
#define STACK_GAP 0.02
/* Okabe and Ito's, which most colour-blind readers can tell apart. */
#define PALETTE "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9"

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

static int run_script(struct staged_files *files, const char *name, struct error *error)
{
	char script[NAME_MAX + 8], said[sizeof(error->text)];

	snprintf(script, sizeof(script), "./%s.gp", name);
	return staged_finish(files, 0, error) ?:
		       program_filter((const char *[]){ "gnuplot", "--default-settings", script,
							NULL },
				      files->folder, "", said, sizeof(said), error);
}

int plot_draw(const struct plot *plot, struct error *error)
{
	struct staged_files files = { .folder = plot->folder };
	FILE *out = staged_open(&files, "%s.dat", plot->name);

	if (out)
		print_data(out, plot);
	out = staged_open(&files, "%s.gp", plot->name);
	if (out)
		print_script(out, plot);
	return run_script(&files, plot->name, error);
}

static double column_width(const struct plot_stack *stack)
{
	return (stack->x_max - stack->x_min) / stack->width;
}

static void print_stack_data(FILE *out, const struct plot_stack *stack)
{
	const json_t *line;
	const char *title;

	for (int x = 0; x < stack->width; x++) {
		fprintf(out, "%.10g", stack->x_min + (x + 0.5) * column_width(stack));
		for (size_t i = 0; i < stack->nr_panels; i++)
			json_object_foreach(stack->panels[i].lines, title, line)
				fprintf(out, " %.5g", json_number_value(json_array_get(line, x)));
		fputc('\n', out);
	}
}

static void print_image(FILE *out, const struct plot_stack *stack)
{
	double row_height = (stack->y_max - stack->y_min) / stack->height;

	quote(out, "\tset title ", stack->title, "\n");
	quote(out, "\tset ylabel ", stack->y_label, "\n");
	fprintf(out,
		"\tunset xlabel; unset grid; set format x ''; set ytics autofreq\n"
		"\tset yrange [%.10g:%.10g]; set tmargin at screen %g; set bmargin at screen %g\n"
		"\tplot name.'.rgb' binary array=(%d,%d) format='%%uchar' dx=%.10g dy=%.10g \\\n"
		"\t\torigin=(%.10g,%.10g) with rgbimage notitle\n"
		"\tunset title; set grid\n",
		stack->y_min, stack->y_max, STACK_TOP, STACK_MIDDLE, stack->width, stack->height,
		column_width(stack), row_height, stack->x_min + column_width(stack) / 2,
		stack->y_min + row_height / 2);
}

static void print_y_axis(FILE *out, const struct plot_panel *panel)
{
	double least = 0, most = 0, step, power;
	const json_t *line, *value;
	const char *title;
	size_t i;

	json_object_foreach(panel->lines, title, line) {
		json_array_foreach(line, i, value) {
			least = fmin(least, json_number_value(value));
			most = fmax(most, json_number_value(value));
		}
	}
	most = most ?: 1;
	/* 1, 2 or 5 times a power of ten, for two to four labels. */
	step = (most - least) / 3.5;
	power = pow(10, floor(log10(step)));
	step = power * (step <= 2 * power ? 2 : step <= 5 * power ? 5 : 10);
	fprintf(out, "\tset yrange [%g:%g]; set ytics %g\n", 1.08 * least, 1.08 * most, step);
}

static void print_panel(FILE *out, const struct plot_stack *stack, size_t index, int *column)
{
	const struct plot_panel *panel = &stack->panels[index];
	double height = (STACK_MIDDLE - STACK_BOTTOM) / (double)stack->nr_panels;
	double bottom = STACK_MIDDLE - (double)(index + 1) * height;
	const json_t *line;
	const char *title;
	int type = 0;

	if (index + 1 == stack->nr_panels)
		quote(out, "\tset format x '%g'; set xlabel ", stack->x_label, "\n");
	quote(out, "\tset ylabel ", panel->label, "\n");
	print_y_axis(out, panel);
	fprintf(out, "\tset tmargin at screen %g; set bmargin at screen %g\n\tplot ",
		bottom + height - STACK_GAP, bottom);
	json_object_foreach(panel->lines, title, line) {
		fprintf(out, "%sname.'.dat' using 1:%d with lines linetype %d ",
			type ? ", \\\n\t\t" : "", ++*column, type + 1);
		quote(out, "title ", title, "");
		type++;
	}
	fputc('\n', out);
}

static void print_stack_script(FILE *out, const struct plot_stack *stack)
{
	int column = 1;

	quote(out, "name = ", stack->name, "\n");
	fprintf(out,
		"set xrange [%.10g:%.10g]; set tics out nomirror scale 0.5\n"
		"set lmargin at screen 0.08; set rmargin at screen 0.87\n"
		"set key at graph 1, 1 left top Left reverse samplen 1.5\n"
		"do for [i = 1:6] { set linetype i linecolor rgb word('" PALETTE "', i) }\n",
		stack->x_min, stack->x_max);
	quote(out, "do for [kind in ", stack->formats, "] {\n");
	fputs("\tif (kind eq 'png') { set terminal pngcairo noenhanced font 'sans,12' size 1519,1100 }\n"
	      "\tif (kind eq 'svg') { set terminal svg noenhanced font 'sans,15' size 1519,1100 background 'white' }\n"
	      "\tif (kind eq 'pdf' || kind eq 'eps') { eval 'set terminal '.kind.'cairo noenhanced font \"sans,13\" size 10,7.25' }\n"
	      "\tset output name.'.'.kind\n\tset multiplot\n",
	      out);
	print_image(out, stack);
	for (size_t i = 0; i < stack->nr_panels; i++)
		print_panel(out, stack, i, &column);
	fputs("\tunset multiplot\n}\n", out);
}

int plot_draw_stack(const struct plot_stack *stack, struct error *error)
{
	struct staged_files files = { .folder = stack->folder };
	FILE *out = staged_open(&files, "%s.dat", stack->name);

	if (out)
		print_stack_data(out, stack);
	out = staged_open(&files, "%s.rgb", stack->name);
	if (out)
		fwrite(stack->rgb, 3UL * stack->width, stack->height, out);
	out = staged_open(&files, "%s.gp", stack->name);
	if (out)
		print_stack_script(out, stack);
	return run_script(&files, stack->name, error);
}

bool plot_has_font(const char *font)
{
	char found[sizeof(struct error)];
	struct error ignored;

	return program_filter((const char *[]){ "fc-match", "-f", "%{family}", "--", font, NULL },
			      NULL, "", found, sizeof(found), &ignored) ||
	       strcasestr(found, font);
}
