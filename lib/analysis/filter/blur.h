/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What adding the timer's noise does to a distribution. */
#ifndef PERFVAR_ANALYSIS_FILTER_BLUR_H
#define PERFVAR_ANALYSIS_FILTER_BLUR_H

#include "analysis/filter/curve.h"

struct convolution {
	size_t count;
	struct convolution_piece {
		double x, p, half_density;
		/* The integral of the cumulative probability up to @x. */
		double area;
	} pieces[CURVE_MAX_COARSE_KNOTS + 1];
};

/* @noise is an outline. */
void convolution_init(struct convolution *convolution, const struct curve *noise);

/* For each piece of @times, the chance that a time in it is measured as less than @measured. */
void convolution_shares_below(const struct convolution *convolution, const struct curve *times,
			      double measured, double *shares_below);

#endif /* PERFVAR_ANALYSIS_FILTER_BLUR_H */
