// SPDX-License-Identifier: GPL-2.0-or-later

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
	/* A double has only so many digits. */
	double grain = fmax(width > 0 ? width : HISTOGRAM_GRAIN,
			    fmax(fabs(first), fabs(last)) * DBL_EPSILON * 4);
	double place = floor(first / grain), end = ceil(last / grain);
	int err;

	if (width > 0 && fmin(end - place, 1 / least) > HISTOGRAM_MAX_BINS)
		return -E2BIG;

	place -= place * grain > first;
	end += end * grain < last;
	err = add_edge(histogram, curve, place * grain);
	while (!err && place < end) {
		struct knot edge = histogram->edges.items[histogram->edges.count - 1];
		double x = least > 0 ? curve_quantile(curve, edge.p + least) : edge.x;

		if (width == 0)
			x = curve_next_knot(curve, fmax(x, edge.x));
		place = fmax(place + 1, ceil(x / grain));

		/* What is left may be too little for a bin of its own. */
		if (place > end || 1 - curve_share_below(curve, place * grain) < least)
			place = end;
		err = add_edge(histogram, curve, place * grain);
	}
	return err;
}
