/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the likeliest density of true times on a given grid. Noise hides fine detail, so a
 * prior holds its logarithm smooth. That prior has heavy tails, which let a real edge or a
 * second peak through, and leave out the echoes that chance puts far from the rest.
 */
#ifndef PERFVAR_ANALYSIS_FILTER_FIT_H
#define PERFVAR_ANALYSIS_FILTER_FIT_H

#include "analysis/filter/blur.h"

#define FIT_MAX_BINS 128
#define FIT_MAX_CELLS 320

struct fit;

/* @cells are the measurements' outline, which is worth @samples. Null without memory. */
struct fit *fit_create(const struct curve *cells, const struct convolution *convolution,
		       double sample_size);
void fit_free(struct fit *fit);

/*
 * Both keep the places of @times' knots, and change their probabilities. The first, by
 * Richardson and Lucy's method with no prior, is for a guess that is far off. The second
 * returns the negative logarithm of the likelihood, less a constant.
 */
void fit_by_richardson_lucy(struct fit *fit, struct curve *times);
double fit_by_scoring(struct fit *fit, struct curve *times);

/* The variance of the probability below @x, after the last improvement of @times. */
double fit_variance(struct fit *fit, const struct curve *times, double x);

#endif /* PERFVAR_ANALYSIS_FILTER_FIT_H */
