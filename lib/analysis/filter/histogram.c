// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses a histogram's edges along a curve, from its lowest value to its highest. */

#include <errno.h>
#include <float.h>
#include <math.h>

#include "analysis/filter/histogram.h"

static int add_edge(struct histogram *histogram, const struct curve *curve, double x)
{
	struct knot *edge = array_push(&histogram->edges);

	if (edge)
		*edge = (struct knot){ x, curve_share_below(curve, x) };
	return edge ? 0 : -ENOMEM;
}

int histogram_cut(struct histogram *histogram, const struct curve *curve, double width,
		  double least)
{
	double first = curve->knots->x, last = curve->knots[curve->count - 1].x;
	/*
	 * Edges are counted in grains. A grain must be large enough that adding one still changes a
	 * double as large as the curve's ends.
	 */
	double grain = fmax(width > 0 ? width : HISTOGRAM_GRAIN,
			    fmax(fabs(first), fabs(last)) * DBL_EPSILON * 4);
	double place = floor(first / grain), end = ceil(last / grain);
	int err;

	if (width > 0 && fmin(end - place, 1 / least) > HISTOGRAM_MAX_BINS)
		return -E2BIG;

	/* Rounding in the divisions above must not cut off either end of the curve. */
	place -= place * grain > first;
	end += end * grain < last;
	err = add_edge(histogram, curve, place * grain);
	while (!err && place < end) {
		struct knot edge = histogram->edges.items[histogram->edges.count - 1];
		double x = least > 0 ? curve_quantile(curve, edge.p + least) : edge.x;

		if (width == 0)
			x = curve_next_knot(curve, fmax(x, edge.x));
		place = fmax(place + 1, ceil(x / grain));

		/* If what is left is too little for a bin of its own, this bin takes it. */
		if (place > end || 1 - curve_share_below(curve, place * grain) < least)
			place = end;
		err = add_edge(histogram, curve, place * grain);
	}
	return err;
}
