/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A curve is a distribution, stored as its cumulative probability: points, called knots, with
 * straight pieces between them. The density is therefore constant within each piece.
 */
#ifndef PERFVAR_ANALYSIS_FILTER_CURVE_H
#define PERFVAR_ANALYSIS_FILTER_CURVE_H

#include <stdbool.h>
#include <stddef.h>

#include "analysis/sample.h"

#define CURVE_MAX_KNOTS 32768
#define CURVE_MAX_COARSE_KNOTS 512

/* The share @p of the distribution lies below @x. */
struct knot {
	double x, p;
};

/*
 * A complete curve has at least two knots. Along them @x rises, and @p goes from 0 to 1 without
 * falling.
 */
struct curve {
	size_t count;
	struct knot knots[CURVE_MAX_KNOTS];
};

/*
 * Appends a knot. The first knot always has a @p of zero. If @x is not past the last knot, or the
 * curve is full, no knot is added, and the last one is raised to @p instead, unless it is the
 * first.
 */
void curve_add(struct curve *curve, double x, double p);

/*
 * Returns the step in which a coarse timer's readings move, from the distances between repeated
 * values in a sorted sample. Returns zero if hardly any values repeat.
 */
double curve_find_step(const struct sample *sample);

/*
 * Makes the curve of a sorted sample, in which each value stands for an interval of the width @step
 * around it. The outermost values and the large gaps are exact. In between, the probabilities are
 * right to about 0.03%.
 */
void curve_from_sample(struct curve *curve, const struct sample *sample, double step);

/* These two functions are the inverse of each other. Both clamp the probability to 0 to 1. */
double curve_quantile(const struct curve *curve, double p);
double curve_share_below(const struct curve *curve, double x);

/* Returns the @x of the first knot past @x, or of the last knot if there is none. */
double curve_next_knot(const struct curve *curve, double x);

/* How curve_coarsen() chooses its knots. */
struct coarsening {
	/*
	 * The coarse curve gets up to @even regular pieces, and up to @extra more where it would
	 * miss an edge or a gap.
	 */
	size_t even, extra;
	/*
	 * @tail is the least probability that a regular piece may hold. @sample_size is the size of
	 * the sample behind the curve, which tells a real bend from chance.
	 */
	double tail, sample_size;
	/* If this is set, the coarse curve's knots are a subset of the fine one's. */
	bool uses_only_knots;
};

/*
 * Approximates @fine with a few knots. The regular knots are where a normal distribution's would be
 * evenly spaced, so the pieces in the tails hold less probability than those in the middle.
 */
void curve_coarsen(struct curve *coarse, const struct curve *fine, struct coarsening coarsening);

/* Drops knots, as long as no quantile moves by more than @tolerance. */
void curve_thin(struct curve *curve, double tolerance);

/*
 * Returns the mean distance between the quantiles of @a and @b, for the probabilities from @from to
 * @to.
 */
double curve_distance(const struct curve *a, const struct curve *b, double from, double to);

#endif /* PERFVAR_ANALYSIS_FILTER_CURVE_H */
