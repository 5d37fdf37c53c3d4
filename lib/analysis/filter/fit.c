// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Minimises the cost of a density, which is the negative logarithm of its likelihood times its
 * prior.
 *
 * The unknowns are the logarithms of the bins' densities, so no density can become negative. Bin k
 * holds the share s[k], which is its density times its width. The response R[j][k] is the
 * probability that a true time in bin k is measured in cell j. Of n measurements, cell j then
 * expects
 *
 *     e[j] = n * (sum over k of R[j][k] * s[k]) + BACKGROUND
 *
 * The observed count o[j] is taken to follow a Poisson distribution with that mean. The cost is the
 * sum of three terms:
 *
 *     likelihood:  sum over j of e[j] - o[j] * log(e[j])
 *     smoothness:  sum over k of (f + 1) / 2 * log(1 + r[k]^2 / f)
 *     far bins:    FAR_COST * log(1 + the count expected from far bins)
 *
 * The roughness r[k] is the third difference of the logarithms at bin k, in units of
 * ROUGHNESS_SCALE. Its term is that of Student's t distribution with f degrees of freedom. The last
 * term is steep for a small count and flat for a large one, so it empties far bins unless several
 * measurements need them.
 */

#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/filter/fit.h"

/*
 * The prior is on third differences, because the logarithm of a normal density is a parabola and
 * has none. A normal distribution of any width is therefore perfectly smooth.
 */
#define ORDER 3
#define ROUGHNESS_SCALE 0.015
#define DEGREES_OF_FREEDOM 3.0

/* A bin is far if it reaches beyond the middle 80% by over this many times their range. */
#define FAR_OUT 2
#define FAR_COST 2.2

/* Each cell expects this count on top of the rest, so that no measurement is impossible. */
#define BACKGROUND 0.01
/* An empty bin starts with this share, since zero has no logarithm. */
#define LEAST_SHARE 1e-14

#define RICHARDSON_LUCY_STEPS 40
/* One step of Richardson and Lucy's method leaves a bin at least this part of its share. */
#define LEAST_FACTOR 0.1
#define MAX_STEPS 10
#define MAX_HALVINGS 12
/* Scoring ends when a whole step lowers the cost by less than this. */
#define CONVERGED 0.05
#define LEAST_DAMPING 0.01

/* A density, and what evaluate() derives from its logarithms. */
struct candidate {
	double log_densities[FIT_MAX_BINS];
	double shares[FIT_MAX_BINS];
	double expected[FIT_MAX_CELLS];
	double roughness[FIT_MAX_BINS];
	/* The number of true times in far bins. */
	double far_count;
	double likelihood_cost, cost;
};

struct fit {
	const struct curve *cells;
	const struct convolution *convolution;
	double sample_size;
	size_t nr_cells, nr_bins;
	double observed[FIT_MAX_CELLS];

	double widths[FIT_MAX_BINS];
	bool is_far[FIT_MAX_BINS];
	/* The roughness at bin k is the sum of these weights times the logarithms from bin k on. */
	double differences[FIT_MAX_BINS][ORDER + 1];
	/* The probability that a true time in a bin is measured in a cell. */
	double response[FIT_MAX_CELLS][FIT_MAX_BINS];

	struct candidate best, trial;
	/* The negative gradient of the cost, which take_step() turns into the step. */
	double direction[FIT_MAX_BINS];
	/*
	 * The lower triangle of the cost's approximate matrix of second derivatives, which
	 * take_step() replaces with its Cholesky factor.
	 */
	double curvature[FIT_MAX_BINS][FIT_MAX_BINS];
	bool is_factored;
	/*
	 * This is added to the curvature's diagonal, which shortens the steps. It grows while steps
	 * go too far, as they do where the density is almost zero.
	 */
	double damping;
};

struct fit *fit_create(const struct curve *cells, const struct convolution *convolution,
		       double sample_size)
{
	struct fit *fit = calloc(1, sizeof(*fit));

	if (!fit)
		return NULL;

	/* By default GSL would end the program if a matrix cannot be factored. */
	gsl_set_error_handler_off();
	fit->cells = cells;
	fit->convolution = convolution;
	fit->sample_size = sample_size;
	fit->damping = LEAST_DAMPING;
	/*
	 * Two more cells, below the first knot and above the last, have a count of zero. They
	 * penalise a density that predicts measurements where there were none.
	 */
	fit->nr_cells = cells->count + 1;
	for (size_t j = 1; j < cells->count; j++)
		fit->observed[j] = sample_size * (cells->knots[j].p - cells->knots[j - 1].p);
	return fit;
}

void fit_free(struct fit *fit)
{
	free(fit);
}

/* A cell's response is the probability below its upper knot, less that of all lower cells. */
static void find_response(struct fit *fit, const struct curve *times)
{
	double below[FIT_MAX_BINS] = { 0 }, shares_below[FIT_MAX_BINS];

	for (size_t j = 0; j < fit->nr_cells; j++) {
		bool is_last = j + 1 == fit->nr_cells;

		convolution_shares_below(fit->convolution, times, fit->cells->knots[j - is_last].x,
					 shares_below);
		for (size_t k = 0; k < fit->nr_bins; k++) {
			double share = is_last || shares_below[k] > 1 ? 1 : shares_below[k];

			fit->response[j][k] = share > below[k] ? share - below[k] : 0;
			below[k] += fit->response[j][k];
		}
	}
}

/*
 * Finds the weights of the third divided difference over the middles of four bins. They are scaled
 * to a vector of length 1, so that the prior does not depend on the unit of time.
 */
static void find_differences(struct fit *fit, const struct curve *times)
{
	for (size_t k = 0; k + ORDER < fit->nr_bins; k++) {
		const struct knot *knots = &times->knots[k];
		double *weights = fit->differences[k], squares = 0;

		for (int a = 0; a <= ORDER; a++) {
			weights[a] = 1;
			for (int b = 0; b <= ORDER; b++)
				if (b != a)
					weights[a] /= (knots[a].x - knots[b].x) +
						      (knots[a + 1].x - knots[b + 1].x);
			squares += weights[a] * weights[a];
		}
		for (int a = 0; a <= ORDER; a++)
			weights[a] /= sqrt(squares) * ROUGHNESS_SCALE;
	}
}

static void evaluate(const struct fit *fit, struct candidate *candidate)
{
	candidate->likelihood_cost = 0;
	candidate->far_count = 0;
	for (size_t k = 0; k < fit->nr_bins; k++) {
		candidate->shares[k] = exp(candidate->log_densities[k]) * fit->widths[k];
		candidate->far_count += fit->is_far[k] ? fit->sample_size * candidate->shares[k] :
							 0;
	}

	for (size_t j = 0; j < fit->nr_cells; j++) {
		double share = 0;

		for (size_t k = 0; k < fit->nr_bins; k++)
			share += fit->response[j][k] * candidate->shares[k];
		candidate->expected[j] = fit->sample_size * share + BACKGROUND;
		candidate->likelihood_cost += candidate->expected[j] -
					      fit->observed[j] * log(candidate->expected[j]);
	}

	candidate->cost = candidate->likelihood_cost + FAR_COST * log1p(candidate->far_count);
	for (size_t k = 0; k + ORDER < fit->nr_bins; k++) {
		double roughness = 0;

		for (int a = 0; a <= ORDER; a++)
			roughness += fit->differences[k][a] * candidate->log_densities[k + a];
		candidate->roughness[k] = roughness;
		candidate->cost += (DEGREES_OF_FREEDOM + 1) / 2 *
				   log1p(roughness * roughness / DEGREES_OF_FREEDOM);
	}
}

/*
 * Adds @row times its transpose to the lower triangle of @sums. Only neighbouring bins reach a
 * cell, unless the noise has a gap, so only the first stretch of @row that is not zero counts. Most
 * of the time goes here, and GSL's own BLAS is several times slower.
 */
static void add_outer_product(double (*restrict sums)[FIT_MAX_BINS], const double *restrict row,
			      size_t count)
{
	size_t first = 0;

	while (first < count && row[first] == 0)
		first++;
	for (size_t k = first; k < count && row[k] != 0; k++)
		for (size_t l = first; l <= k; l++)
			sums[k][l] += row[k] * row[l];
}

/*
 * Adds the derivatives of the likelihood and of the far bins' term. If bin k contributes c[k] to a
 * cell that expects e and has observed o, the cell adds c[k] * (o / e - 1) to the direction, and
 * c[k] * c[l] / e to the curvature.
 */
static void add_likelihood(struct fit *fit)
{
	const struct candidate *best = &fit->best;
	double row[FIT_MAX_BINS];

	for (size_t j = 0; j < fit->nr_cells; j++) {
		double excess = fit->observed[j] / best->expected[j] - 1;
		double weight = 1 / sqrt(best->expected[j]);

		for (size_t k = 0; k < fit->nr_bins; k++) {
			double expected = fit->sample_size * fit->response[j][k] * best->shares[k];

			fit->direction[k] += expected * excess;
			row[k] = expected * weight;
		}
		add_outer_product(fit->curvature, row, fit->nr_bins);
	}
	for (size_t k = 0; k < fit->nr_bins; k++) {
		if (fit->is_far[k])
			fit->direction[k] -= FAR_COST * fit->sample_size * best->shares[k] /
					     (1 + best->far_count);
		/*
		 * For a logarithm, the true second derivative also contains the first. That part is
		 * added only where it is positive, so that the matrix can be factored.
		 */
		fit->curvature[k][k] += fit->damping + fmax(-fit->direction[k], 0);
	}
}

/*
 * Adds the derivatives of the smoothness term, as those of a parabola with the same slope. The
 * parabola is flatter where the density is already rough, which is what lets a real edge stay.
 */
static void add_prior(struct fit *fit)
{
	for (size_t k = 0; k + ORDER < fit->nr_bins; k++) {
		const double *weights = fit->differences[k], roughness = fit->best.roughness[k];
		double stiffness = (DEGREES_OF_FREEDOM + 1) /
				   (DEGREES_OF_FREEDOM + roughness * roughness);

		for (int a = 0; a <= ORDER; a++) {
			fit->direction[k + a] -= stiffness * roughness * weights[a];
			for (int b = 0; b <= a; b++)
				fit->curvature[k + a][k + b] += stiffness * weights[a] * weights[b];
		}
	}
}

static gsl_matrix_view view_curvature(struct fit *fit)
{
	return gsl_matrix_view_array_with_tda(*fit->curvature, fit->nr_bins, fit->nr_bins,
					      FIT_MAX_BINS);
}

/* Multiplies @vector by the inverse of the curvature, which must have been factored. */
static void solve(struct fit *fit, double *vector)
{
	gsl_vector_view view = gsl_vector_view_array(vector, fit->nr_bins);
	gsl_matrix_view factor = view_curvature(fit);

	gsl_linalg_cholesky_svx(&factor.matrix, &view.vector);
}

/*
 * Takes one step of Fisher's scoring method, which is Newton's method with the expected curvature
 * of the likelihood. The step is halved until it lowers the cost. Returns the fall in cost divided
 * by the step's length, so that a shortened step is not taken for convergence.
 */
static double take_step(struct fit *fit)
{
	gsl_matrix_view curvature = view_curvature(fit);
	double before = fit->best.cost, length = 1;

	memset(fit->direction, 0, sizeof(fit->direction));
	memset(fit->curvature, 0, fit->nr_bins * sizeof(*fit->curvature));
	add_likelihood(fit);
	add_prior(fit);
	fit->is_factored = !gsl_linalg_cholesky_decomp1(&curvature.matrix);
	if (!fit->is_factored)
		return 0;

	solve(fit, fit->direction);
	for (int i = 0; i < MAX_HALVINGS; i++, length /= 2) {
		for (size_t k = 0; k < fit->nr_bins; k++)
			fit->trial.log_densities[k] = fit->best.log_densities[k] +
						      length * fit->direction[k];
		evaluate(fit, &fit->trial);
		if (fit->trial.cost < before) {
			fit->best = fit->trial;
			break;
		}
	}
	fit->damping = length < 1 ? fit->damping * 4 / length :
				    fmax(fit->damping / 4, LEAST_DAMPING);
	return (before - fit->best.cost) / length;
}

/* Takes the pieces of @times as the bins, and their densities as the best candidate so far. */
static void set_grid(struct fit *fit, const struct curve *times)
{
	double low = curve_quantile(times, 0.1), high = curve_quantile(times, 0.9);
	const struct knot *knots = times->knots;

	fit->nr_bins = times->count - 1;
	for (size_t k = 0; k < fit->nr_bins; k++) {
		double share = fmax(knots[k + 1].p - knots[k].p, LEAST_SHARE);

		fit->widths[k] = knots[k + 1].x - knots[k].x;
		fit->is_far[k] = fmax(knots[k + 1].x - high, low - knots[k].x) >
				 FAR_OUT * (high - low);
		fit->best.log_densities[k] = log(share / fit->widths[k]);
	}
	find_response(fit, times);
	find_differences(fit, times);
	evaluate(fit, &fit->best);
}

/* Writes the best candidate into @times, scaled so that its shares add up to 1. */
static void store_shares(const struct fit *fit, struct curve *times)
{
	double total = 0;

	for (size_t k = 0; k < fit->nr_bins; k++) {
		total += fit->best.shares[k];
		times->knots[k + 1].p = total;
	}
	for (size_t k = 1; k < times->count; k++)
		times->knots[k].p /= total;
}

/*
 * Each step multiplies a bin by the mean of observed over expected counts, in the cells where its
 * times are measured.
 */
void fit_by_richardson_lucy(struct fit *fit, struct curve *times)
{
	struct candidate *best = &fit->best;

	set_grid(fit, times);
	for (int i = 0; i < RICHARDSON_LUCY_STEPS; i++) {
		double factors[FIT_MAX_BINS] = { 0 };

		for (size_t j = 0; j < fit->nr_cells; j++) {
			double ratio = fit->observed[j] / best->expected[j];

			for (size_t k = 0; k < fit->nr_bins; k++)
				factors[k] += fit->response[j][k] * ratio;
		}
		for (size_t k = 0; k < fit->nr_bins; k++)
			best->log_densities[k] += log(fmax(factors[k], LEAST_FACTOR));
		evaluate(fit, best);
	}
	store_shares(fit, times);
}

double fit_by_scoring(struct fit *fit, struct curve *times)
{
	set_grid(fit, times);
	for (int i = 0; i < MAX_STEPS; i++)
		if (take_step(fit) < CONVERGED)
			break;
	store_shares(fit, times);
	return fit->best.likelihood_cost;
}

/*
 * The inverse of the curvature approximates the covariance of the logarithms. If g is the gradient
 * of the probability with respect to them, its variance is g' * covariance * g (the delta method).
 */
double fit_variance(struct fit *fit, const struct curve *times, double x)
{
	double below = curve_share_below(times, x), variance = 0;
	double gradient[FIT_MAX_BINS] = { 0 }, solved[FIT_MAX_BINS];

	if (!fit->is_factored)
		return 1;

	for (size_t k = 0; k < fit->nr_bins; k++) {
		double part = fmin(fmax((x - times->knots[k].x) / fit->widths[k], 0), 1);

		gradient[k] = fit->best.shares[k] * (part - below);
		solved[k] = gradient[k];
	}
	solve(fit, solved);
	for (size_t k = 0; k < fit->nr_bins; k++)
		variance += gradient[k] * solved[k];
	return variance;
}
