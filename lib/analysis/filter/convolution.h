/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The convolution of true times with the noise: what is measured if an independent draw of the
 * noise is added to each true time.
 */
#ifndef PERFVAR_ANALYSIS_FILTER_CONVOLUTION_H
#define PERFVAR_ANALYSIS_FILTER_CONVOLUTION_H

#include "analysis/filter/curve.h"

/* The noise's curve, with its integral worked out in advance. */
struct convolution {
	size_t count;
	struct convolution_piece {
		/* The piece starts at the knot (@x, @p), and its slope is twice @half_density. */
		double x, p, half_density;
		/*
		 * The integral of the cumulative probability, from the start of the curve up to @x.
		 */
		double area;
	} pieces[CURVE_MAX_COARSE_KNOTS + 1];
};

/* @noise must come from curve_coarsen(), so that its knots fit. */
void convolution_init(struct convolution *convolution, const struct curve *noise);

/*
 * Stores in @shares_below, for each piece of @times, the probability that a true time in that piece
 * is measured as less than @measured. The probabilities of @times play no part.
 */
void convolution_shares_below(const struct convolution *convolution, const struct curve *times,
			      double measured, double *shares_below);

#endif /* PERFVAR_ANALYSIS_FILTER_CONVOLUTION_H */
