// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes a plot's data and its gnuplot script, and runs gnuplot on them. */

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/program.h"
#include "base/staged.h"
#include "report/render/plot.h"
#include "report/render/svg.h"

/* These sizes are in pixels. */
#define CHARACTER_WIDTH 8
#define LINE_HEIGHT 18
#define LEFT_MARGIN 80
#define PANEL_GAP 18
#define PIXELS_PER_INCH 100.0
#define MAX_KEY_LENGTH 28

struct extent {
	double low, high;
};

struct plot_unit plot_time_unit(double ns)
{
	static const struct plot_unit units[] = { { "days", 86400e9 }, { "hours", 3600e9 },
						  { "minutes", 60e9 }, { "s", 1e9 },
						  { "ms", 1e6 },       { "µs", 1e3 },
						  { "ns", 1 } };
	size_t i = 0;

	while (i + 1 < ARRAY_SIZE(units) && ns < (units[i].ns > NS_PER_S ? 4 : 1) * units[i].ns)
		i++;
	return units[i];
}

/* These are the colours of Okabe and Ito. */
uint32_t plot_color(size_t index)
{
	static const uint32_t colors[] = { 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
					   0xe69f00, 0x56b4e9, 0x000000, 0xb8a900 };

	return colors[index % ARRAY_SIZE(colors)];
}

struct plot_panel *plot_add_panel(struct plot *plot, const char *format, ...)
{
	struct plot_panel *panel = &plot->panels[plot->nr_panels++];
	va_list arguments;

	*panel = (struct plot_panel){ .weight = 1 };
	va_start(arguments, format);
	vsnprintf(panel->label, sizeof(panel->label), format, arguments);
	va_end(arguments);
	return panel;
}

struct plot_series *plot_add_series(struct plot_panel *panel, const char *title,
				    enum plot_style style, uint32_t color)
{
	struct plot_series *series = array_push(&panel->series) ?: &panel->spare;

	series->is_out_of_memory = series == &panel->spare;
	snprintf(series->title, sizeof(series->title), "%s", title);
	series->style = style;
	series->color = color;
	return series;
}

struct plot_point *plot_add_point(struct plot_series *series, double x, double y)
{
	struct plot_point *point = array_push(&series->points) ?: &series->spare;

	series->is_out_of_memory |= point == &series->spare;
	*point = (struct plot_point){ x, y, x, x };
	return point;
}

/* Whatever gnuplot could act on goes in as an octal escape. Text is cut between characters. */
static void quote(FILE *out, const char *before, const char *text, size_t most, const char *after)
{
	const unsigned char *at = (const unsigned char *)(text ?: "");

	fprintf(out, "%s\"", before);
	for (; *at && (most || (*at & 0xc0) == 0x80); at++) {
		most -= (*at & 0xc0) != 0x80;
		/*
		 * An escape that starts with a zero has four digits, or it would take in the next
		 * one.
		 */
		if (strchr("\"'`\\@#{};", *at))
			fprintf(out, "\\%0*o", *at < 0100 ? 4 : 3, *at);
		else
			fputc(*at < ' ' ? ' ' : *at, out);
	}
	fprintf(out, "%s\"%s", *at ? "..." : "", after);
}

static void print_data(FILE *out, const struct plot *plot)
{
	for (const struct plot_panel *panel = plot->panels; panel < plot->panels + plot->nr_panels;
	     panel++) {
		array_for_each(series, &panel->series) {
			if (!series->points.count)
				continue;
			quote(out, "# ", series->title, SIZE_MAX, "\n");
			array_for_each(point, &series->points) {
				if (isfinite(point->y))
					fprintf(out, "%.9g %.6g", point->x, point->y);
				else
					fprintf(out, "%.9g NaN", point->x);
				if (series->style == PLOT_RANGES)
					fprintf(out, " %.6g %.6g", point->low, point->high);
				fputc('\n', out);
			}
			fputs("\n\n", out);
		}
	}
}

static void widen(struct extent *extent, double value, bool is_logarithmic)
{
	if (isfinite(value) && (value > 0 || !is_logarithmic))
		*extent = (struct extent){ fmin(extent->low, value), fmax(extent->high, value) };
}

static struct extent extent_of(const struct plot_panel *panels, size_t count, bool of_x,
			       bool is_logarithmic)
{
	struct extent extent = { NAN, NAN };

	for (size_t i = 0; i < count; i++) {
		array_for_each(series, &panels[i].series) {
			array_for_each(point, &series->points) {
				widen(&extent, of_x ? point->low : point->y, is_logarithmic);
				widen(&extent, of_x ? point->high : point->y, is_logarithmic);
			}
		}
	}
	if (isnan(extent.low))
		return (struct extent){ 1, 2 };
	if (extent.high - extent.low > 1e-6 * fabs(extent.high))
		return extent;
	return (struct extent){ extent.low - fabs(extent.low) / 10,
				extent.high + (fabs(extent.high) / 10 ?: 1) };
}

/* Returns the first of 1, 2 or 5 times a power of ten that is at least @least. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least)));

	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void print_axis(FILE *out, char axis, struct extent range, bool is_logarithmic,
		       double nr_labels)
{
	double decades = is_logarithmic ? log10(range.high / range.low) : 0;
	double step = round_step((range.high - range.low) / nr_labels);

	fprintf(out, "\tunset logscale %c; set %crange [%.9g:%.9g]\n", axis, axis, range.low,
		range.high);
	if (is_logarithmic)
		fprintf(out, "\tset logscale %c\n", axis);
	if (!is_logarithmic) {
		fprintf(out, "\tset %ctics %g\n", axis, step);
		return;
	}
	/* gnuplot's own tics would leave a range within one decade without a label. */
	fprintf(out, "\tset %ctics (", axis);
	for (double at = decades < 0.8 ? step * ceil(range.low / step) : round_step(range.low);
	     at <= range.high;) {
		fprintf(out, "%g, ", at);
		at = decades < 0.8 ? at + step :
		     3 * decades < nr_labels ?
				     round_step(1.5 * at) :
				     pow(10, floor(log10(at) + 1e-9) + ceil(decades / nr_labels));
	}
	fprintf(out, "%g)\n", 10 * range.high);
}

static struct extent y_range(const struct plot_panel *panel)
{
	struct extent range = extent_of(panel, 1, false, panel->is_logarithmic);
	double room = 0.06 * (fmax(range.high, 0) - fmin(range.low, 0));

	if (panel->y_min != panel->y_max)
		return (struct extent){ panel->y_min, panel->y_max };
	if (!panel->is_logarithmic)
		return (struct extent){ range.low < 0 ? range.low - room : 0,
					fmax(range.high, 0) + room };
	room = pow(range.high / range.low, 0.04);
	return (struct extent){ range.low / room, range.high * room };
}

static void print_series(FILE *out, const struct plot_series *series, int *block)
{
	static const char *const styles[] = {
		[PLOT_LINE] = "lines linewidth 1.6",
		[PLOT_THIN_LINE] = "lines",
		[PLOT_STEPS] = "steps linewidth 2",
		[PLOT_AREA] = "filledcurves y=0 fillstyle solid 0.55 noborder",
		[PLOT_DOTS] = "points pointtype 7 pointsize (kind eq 'png' ? 0.7 : 0.35)",
		[PLOT_MARKS] = "points pointtype 7 pointsize (kind eq 'png' ? 1.3 : 0.7)",
		[PLOT_RANGES] = "xerrorbars pointtype 7 pointsize 0.7 linewidth 2",
		[PLOT_SWATCH] = "boxes fillstyle solid",
	};

	if (series->points.count)
		fprintf(out, ", \\\n\t\tname.'.dat' index %d", (*block)++);
	else
		fputs(", \\\n\t\tkeyentry", out);
	fprintf(out, " with %s %scolor rgb 0x%06x", styles[series->style],
		series->style == PLOT_AREA ? "fill" : "line", series->color);
	quote(out, " title ", series->title, MAX_KEY_LENGTH, "");
}

/*
 * gnuplot takes the label of a tic for a format, and cuts it by bytes, so names are plain labels.
 */
static void print_row_names(FILE *out, const struct plot_panel *panel)
{
	fputs("\tunset label\n", out);
	for (size_t i = 0; i < panel->nr_rows; i++) {
		quote(out, "\tset label ", panel->row_names[i], MAX_KEY_LENGTH, "");
		fprintf(out, " at graph 0, first %zu.5 right offset -1, 0 textcolor rgb 0x222222\n",
			i);
	}
	for (size_t i = 0; i < panel->nr_rows; i++)
		fprintf(out, "%s'' %zu.5%s", i ? ", " : "\tset ytics (", i,
			i + 1 < panel->nr_rows ? "" : ")\n");
}

static void print_panel(FILE *out, const struct plot_panel *panel, struct extent x, double pixels,
			int *block)
{
	struct extent y = y_range(panel);

	quote(out, "\tset ylabel ", panel->label,
	      (size_t)(pixels + PANEL_GAP) / CHARACTER_WIDTH + 2, "\n");
	print_axis(out, 'y', y, panel->is_logarithmic, fmax(pixels / 40, 3.2));
	print_row_names(out, panel);
	if (panel->rgb) {
		double dx = (x.high - x.low) / panel->width, dy = (y.high - y.low) / panel->height;

		fprintf(out,
			"\tplot name.'.rgb' binary array=(%d,%d) format='%%uchar' dx=%.9g dy=%.9g \\\n"
			"\t\torigin=(%.9g,%.9g) with rgbimage notitle",
			panel->width, panel->height, dx, dy, x.low + dx / 2, y.low + dy / 2);
	} else {
		fputs("\tplot NaN notitle", out);
	}
	array_for_each(series, &panel->series)
		print_series(out, series, block);
	fputc('\n', out);
}

/* Fixed margins keep the panels in line. */
static void print_margins(FILE *out, const struct plot *plot)
{
	size_t row_length = 0, key_length = plot->key_length;

	for (const struct plot_panel *panel = plot->panels; panel < plot->panels + plot->nr_panels;
	     panel++) {
		for (size_t i = 0; i < panel->nr_rows; i++)
			row_length = MAX(row_length, strlen(panel->row_names[i]));
		array_for_each(series, &panel->series)
			key_length = MAX(key_length, strlen(series->title));
	}
	fprintf(out, "set lmargin at screen %g; set rmargin at screen %g\n",
		fmax(LEFT_MARGIN,
		     (double)(MIN(row_length, MAX_KEY_LENGTH + 3) + 5) * CHARACTER_WIDTH) /
			plot->width,
		1 - (double)(key_length && !plot->has_key_inside ?
				     MIN(key_length, MAX_KEY_LENGTH + 3) + 7 :
				     3) *
				CHARACTER_WIDTH / plot->width);
}

static void print_terminals(FILE *out, const struct plot *plot)
{
	quote(out, "do for [kind in ", plot->formats, SIZE_MAX, "] {\n");
	fprintf(out,
		"\tif (kind eq 'png') { set terminal pngcairo noenhanced font face.',11' size %d,%d }\n"
		"\tif (kind eq 'svg') { set terminal svg noenhanced font face.',13' size %d,%d background 'white' }\n",
		plot->width, plot->height, plot->width, plot->height);
	for (size_t i = 0; i < 2; i++)
		fprintf(out,
			"\tif (kind eq '%s') { set terminal %scairo noenhanced font face.',14' size %g,%g }\n",
			i ? "eps" : "pdf", i ? "eps" : "pdf", plot->width / PIXELS_PER_INCH,
			plot->height / PIXELS_PER_INCH);
	fputs("\tset output name.'.'.kind\n\tset multiplot\n\tunset xlabel; set format x ''\n",
	      out);
}

static void print_script(FILE *out, const struct plot *plot)
{
	struct extent x = { plot->x_min, plot->x_max };
	double top = plot->height - (plot->title ? 2.5 : 1) * LINE_HEIGHT, weights = 0, each;
	int block = 0;

	if (x.low == x.high)
		x = extent_of(plot->panels, plot->nr_panels, true, plot->is_logarithmic);
	for (size_t i = 0; i < plot->nr_panels; i++)
		weights += plot->panels[i].weight;
	each = (top - 3.6 * LINE_HEIGHT + PANEL_GAP) / weights;

	quote(out, "set encoding utf8\nname = ", plot->name, SIZE_MAX, "\n");
	quote(out, "face = ", plot->font ?: "sans", SIZE_MAX, "\n");
	fputs("set border 3 linecolor rgb 0x555555; set grid linetype 1 linecolor rgb 0xe4e4e4\n"
	      "set tics out nomirror scale 0.5 textcolor rgb 0x222222; set format y '%g'\n",
	      out);
	fprintf(out, "set key %s top Left reverse samplen 1.5\n",
		plot->has_key_inside ? "center" : "at graph 1.01, 1 left");
	print_margins(out, plot);
	print_terminals(out, plot);
	quote(out, "\tset title ", plot->title, plot->width / CHARACTER_WIDTH - 18, "\n");
	print_axis(out, 'x', x, plot->is_logarithmic, plot->width / 90.0);
	for (size_t i = 0; i < plot->nr_panels; i++) {
		double pixels = each * plot->panels[i].weight - PANEL_GAP;

		if (i + 1 == plot->nr_panels)
			quote(out, "\tset format x '%g'; set xlabel offset 0, 0.3 ", plot->x_label,
			      SIZE_MAX, "\n");
		fprintf(out, "\tset tmargin at screen %g; set bmargin at screen %g\n",
			top / plot->height, (top - pixels) / plot->height);
		print_panel(out, &plot->panels[i], x, pixels, &block);
		fputs("\tunset title\n", out);
		top -= pixels + PANEL_GAP;
	}
	fputs("\tunset multiplot\n}\n", out);
}

void plot_free(struct plot *plot)
{
	for (; plot->nr_panels; plot->nr_panels--) {
		struct plot_panel *panel = &plot->panels[plot->nr_panels - 1];

		array_for_each(series, &panel->series)
			free(series->points.items);
		free(panel->spare.points.items);
		free(panel->series.items);
	}
}

int plot_draw(struct plot *plot, struct error *error)
{
	struct staged_files files = { .folder = plot->folder };
	char script[NAME_MAX + 8], said[sizeof(error->text)];
	FILE *out = staged_open(&files, "%s.dat", plot->name);
	bool is_out_of_memory = false;
	int err;

	if (out)
		print_data(out, plot);
	out = staged_open(&files, "%s.gp", plot->name);
	if (out)
		print_script(out, plot);
	for (size_t i = 0; i < plot->nr_panels; i++) {
		const struct plot_panel *panel = &plot->panels[i];

		out = panel->rgb ? staged_open(&files, "%s.rgb", plot->name) : NULL;
		if (out)
			fwrite(panel->rgb, 3UL * panel->width, panel->height, out);
		array_for_each(series, &panel->series)
			is_out_of_memory |= series->is_out_of_memory;
		is_out_of_memory |= panel->spare.is_out_of_memory;
	}
	plot_free(plot);

	snprintf(script, sizeof(script), "./%s.gp", plot->name);
	err = staged_finish(&files, is_out_of_memory ? error_no_memory(error) : 0, error) ?:
		      program_filter((const char *[]){ "gnuplot", "--default-settings", script,
						       NULL },
				     plot->folder, "", said, sizeof(said), error);
	if (!err && strstr(plot->formats, "svg"))
		err = svg_escape_text(plot->folder, plot->name, error);
	return err;
}

bool plot_has_font(const char *font)
{
	char found[sizeof(struct error)];
	struct error ignored;

	return program_filter((const char *[]){ "fc-match", "-f", "%{family}", "--", font, NULL },
			      NULL, "", found, sizeof(found), &ignored) ||
	       strcasestr(found, font);
}
