/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cuts a distribution into bins. */
#ifndef PERFVAR_ANALYSIS_FILTER_HISTOGRAM_H
#define PERFVAR_ANALYSIS_FILTER_HISTOGRAM_H

#include "analysis/filter/curve.h"
#include "base/array.h"

#define HISTOGRAM_MAX_BINS 5000000
/* Edges are multiples of this. */
#define HISTOGRAM_GRAIN 0.001

/* Zero it to start, and free() its items. */
struct histogram {
	/* With the probability below each. */
	DECLARE_ARRAY(struct knot, edges);
};

/*
 * Edges are multiples of @width, or if that is zero the curve's own. Each bin holds at least
 * @least. Fails with -E2BIG or -ENOMEM.
 */
int histogram_cut(struct histogram *histogram, const struct curve *curve, double width,
		  double least);

#endif /* PERFVAR_ANALYSIS_FILTER_HISTOGRAM_H */
