/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A curve as a histogram, which is the form that FilT's result file has. */
#ifndef PERFVAR_ANALYSIS_FILTER_HISTOGRAM_H
#define PERFVAR_ANALYSIS_FILTER_HISTOGRAM_H

#include "analysis/filter/curve.h"
#include "base/array.h"

#define HISTOGRAM_MAX_BINS 5000000
/* Without a given width, edges are multiples of this. */
#define HISTOGRAM_GRAIN 0.001

/* Zero it to start, and free() the items of @edges. */
struct histogram {
	/*
	 * Each edge has the probability below it, so a bin holds the difference between its edges.
	 */
	DECLARE_ARRAY(struct knot, edges);
};

/*
 * Cuts @curve into bins. Their edges are multiples of @width, or if that is zero they follow the
 * curve's knots. Bins are widened until each holds at least the probability @least. Fails with
 * -E2BIG if @width could give more than HISTOGRAM_MAX_BINS, or with -ENOMEM.
 */
int histogram_cut(struct histogram *histogram, const struct curve *curve, double width,
		  double least);

#endif /* PERFVAR_ANALYSIS_FILTER_HISTOGRAM_H */
