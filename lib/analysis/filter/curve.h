/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A distribution, as its cumulative probability in straight pieces. */
#ifndef PERFVAR_ANALYSIS_FILTER_CURVE_H
#define PERFVAR_ANALYSIS_FILTER_CURVE_H

#include <stdbool.h>
#include <stddef.h>

#include "analysis/sample.h"

#define CURVE_MAX_KNOTS 32768
#define CURVE_MAX_COARSE_KNOTS 512

struct knot {
	double x, p;
};

/* At least two knots. @x rises, and @p goes from 0 to 1 without falling. */
struct curve {
	size_t count;
	struct knot knots[CURVE_MAX_KNOTS];
};

/* Knots come in order. One that is no further right than the last only raises that. */
void curve_add(struct curve *curve, double x, double p);

/* The distance between neighbours in a sorted sample from a coarse timer; zero if none repeat. */
double curve_find_step(const struct sample *sample);

/* Each value is spread over @step. Tails and gaps are exact, and the rest to 0.03%. */
void curve_from_sample(struct curve *curve, const struct sample *sample, double step);

double curve_quantile(const struct curve *curve, double p);
double curve_share_below(const struct curve *curve, double x);

/* The place of the first knot past @x, or else of the last. */
double curve_next_knot(const struct curve *curve, double x);

struct coarsening {
	/* Pieces for the bulk, and at most this many more for edges and gaps. */
	size_t even, extra;
	/* The least share worth a piece, and the size of the sample that it is judged by. */
	double tail, sample_size;
	/* Whether it may use only the original's knots. */
	bool uses_only_knots;
};

/* Gives @coarse a few knots on @fine, closer in probability towards the tails. */
void curve_coarsen(struct curve *coarse, const struct curve *fine, struct coarsening coarsening);

/* Drops the knots without which no quantile moves by more than @tolerance. */
void curve_thin(struct curve *curve, double tolerance);

/* The mean distance between the quantiles from @from to @to. */
double curve_distance(const struct curve *a, const struct curve *b, double from, double to);

#endif /* PERFVAR_ANALYSIS_FILTER_CURVE_H */
