// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Spreads values and colours over the bins of a chart, in proportion to how much of each they
 * cover.
 */

#include <math.h>
#include <sys/param.h>

#include "sim/formats/chart.h"

/* A range along one axis, in units of bins. It touches the bins from @first to before @end. */
struct span {
	double from, until;
	int first, end;
};

static struct span span_of(double from, double until, double low, double high, int size)
{
	double scale = size / (high - low);
	struct span span = { .from = fmin(fmax((from - low) * scale, 0), size),
			     .until = fmin(fmax((until - low) * scale, 0), size) };

	span.first = (int)span.from;
	span.end = span.until > span.from ? (int)ceil(span.until) : span.first;
	return span;
}

static struct span times_of(const struct chart *chart, double from_s, double until_s)
{
	return span_of(from_s, until_s, chart->from_s, chart->until_s, CHART_WIDTH);
}

/* Returns the share of @bin that @span covers. */
static double cover(const struct span *span, int bin)
{
	return (span->until < bin + 1 ? span->until : bin + 1) -
	       (span->from > bin ? span->from : bin);
}

static void add_value(struct chart *chart, unsigned int series, const struct span *times,
		      double value)
{
	chart->has[series] = true;
	for (int x = times->first; x < times->end; x++)
		chart->series[series][x] += value * cover(times, x);
}

void chart_add(struct chart *chart, unsigned int series, double from_s, double until_s,
	       double value)
{
	struct span times = times_of(chart, from_s, until_s);

	add_value(chart, series, &times, value);
}

void chart_add_all(struct chart *chart, double from_s, double until_s, const double *values,
		   size_t count)
{
	struct span times = times_of(chart, from_s, until_s);

	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			add_value(chart, i, &times, values[i]);
}

void chart_submit(struct chart *chart, double at_s)
{
	int x = times_of(chart, at_s, at_s).first;

	chart->has[CHART_SUBMITTED] = true;
	if (at_s >= chart->from_s && x < CHART_WIDTH)
		chart->series[CHART_SUBMITTED][x]++;
}

void chart_paint(struct chart *chart, double from_s, double until_s, uint32_t first, uint32_t count,
		 uint32_t color)
{
	struct span times = times_of(chart, from_s, until_s);
	struct span rows = span_of(first, (double)first + count, chart->first_socket,
				   chart->end_socket, CHART_HEIGHT);

	for (int y = rows.first; y < rows.end; y++) {
		for (int x = times.first; x < times.end; x++) {
			double area = cover(&times, x) * cover(&rows, y);

			for (int i = 0; i < 3; i++)
				chart->darkness[y][x][i] +=
					(float)(area * (~color >> (16 - 8 * i) & 0xff));
		}
	}
}

void chart_pixels(const struct chart *chart, uint8_t rgb[CHART_HEIGHT][CHART_WIDTH][3])
{
	for (int y = 0; y < CHART_HEIGHT; y++)
		for (int x = 0; x < CHART_WIDTH; x++)
			for (int i = 0; i < 3; i++)
				rgb[y][x][i] = lrintf(MAX(UINT8_MAX - chart->darkness[y][x][i], 0));
}
