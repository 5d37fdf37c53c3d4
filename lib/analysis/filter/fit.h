/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the distribution of true times that, with the noise added, makes the measurements
 * likeliest. The true times are divided into bins, each with a constant density, and the
 * measurements into cells, each with a count. Bins and cells are the pieces of two coarse curves.
 *
 * Noise hides fine detail, so that many jagged densities would fit about equally well. A prior
 * therefore prefers a density whose logarithm is smooth. That prior has heavy tails, which let a
 * real edge or a second peak through. A further penalty removes the false peaks that chance puts
 * far from the rest.
 */
#ifndef PERFVAR_ANALYSIS_FILTER_FIT_H
#define PERFVAR_ANALYSIS_FILTER_FIT_H

#include "analysis/filter/convolution.h"

#define FIT_MAX_BINS 128
#define FIT_MAX_CELLS 320

struct fit;

/*
 * @cells is the coarse curve of the measurements, which count as @sample_size values. @cells and
 * @convolution must outlive the fit. Returns null without memory.
 */
struct fit *fit_create(const struct curve *cells, const struct convolution *convolution,
		       double sample_size);
void fit_free(struct fit *fit);

/*
 * Both functions take @times as the bins and the first guess. They keep the places of its knots,
 * and improve their probabilities. The method of Richardson and Lucy uses no prior, and is for a
 * guess that is far off. Fisher's scoring method then finds the best fit under the prior. It
 * returns the negative logarithm of the likelihood, less a constant.
 */
void fit_by_richardson_lucy(struct fit *fit, struct curve *times);
double fit_by_scoring(struct fit *fit, struct curve *times);

/*
 * Returns the variance of the fitted probability below @x. @times must be the result of the last
 * fit_by_scoring(). If the variance cannot be found, the result is 1.
 */
double fit_variance(struct fit *fit, const struct curve *times, double x);

#endif /* PERFVAR_ANALYSIS_FILTER_FIT_H */
