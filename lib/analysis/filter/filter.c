// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs the steps of the filter. A measurement is a true time plus independent noise, so the
 * measurements' distribution is the convolution of the other two, which the filter undoes:
 *
 *   1. describe_samples() turns the measurements and the noise into curves.
 *   2. fit_in_rounds() fits a smooth density of true times; see fit.c. Each round takes
 *      its bins from the quantiles of the last estimate, so the bins suit any scale and
 *      close in on a narrow peak.
 *   3. restore_detail() puts back fine detail of the measurements where the noise is too
 *      small to have hidden it.
 *   4. add_noise_back() predicts the measurements from the estimate, as a check.
 *   5. find_quantile() gives each reported quantile a confidence interval.
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/filter/filter.h"
#include "analysis/filter/fit.h"
#include "analysis/statistics.h"

#define MIN_ROUNDS 5
#define MAX_ROUNDS 12
/* After MIN_ROUNDS, a round that adds less than this to the log-likelihood is the last. */
#define MIN_GAIN_PER_ROUND 2

/*
 * The pieces of the coarse curves: the bins of the true times, the cells of the measurements, and
 * those of the noise. See struct coarsening.
 */
#define EVEN_BINS 56
#define EXTRA_BINS 70
#define EVEN_CELLS 160
#define EXTRA_CELLS 96
#define EVEN_NOISE 256
#define EXTRA_NOISE 128

/* The fewest samples that make a cell, a piece of the noise, or a bin at an end of the estimate. */
#define MIN_IN_CELL 2.5
#define MIN_IN_NOISE_PIECE 6
#define MIN_AT_END 0.3

/* Detail is weighted by this power of the share of the spread that is not noise. */
#define DETAIL_EXPONENT 4
/* The estimate drops knots that move no quantile by more than this. */
#define PRECISION_NS 0.05
/* This tiny time keeps a curve rising, and a divisor above zero. */
#define EPSILON_NS 0.001

/* Rounding alone gives two values one step apart, whose variance is at most 0.25 squared steps. */
#define ROUNDING_VARIANCE 0.26
/* Noise counts as rounding alone only if this share of it is within 1.5 steps of its median. */
#define MIN_NEAR_SHARE 0.98

#define Z_95 1.96
/* The interquartile range of a normal distribution, in standard deviations. */
#define NORMAL_IQR 1.349
/* Chance makes the Kolmogorov-Smirnov statistic exceed this about once in 10000 times. */
#define KOLMOGOROV_LIMIT 2.2
/* A prediction may be off by this much probability, however large the samples are. */
#define HARMLESS_MISFIT 0.02

_Static_assert(EVEN_BINS + EXTRA_BINS < FIT_MAX_BINS && EVEN_CELLS + EXTRA_CELLS < FIT_MAX_CELLS &&
		       EVEN_NOISE + EXTRA_NOISE < CURVE_MAX_COARSE_KNOTS,
	       "a coarse curve could have more knots than its arrays hold");

static const double probabilities[FILTER_NR_QUANTILES] = { 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99 };

struct filter_state {
	struct filter_result *result;
	double nr_measured;
	/*
	 * The noise too is known only from a sample, so the effective size of the sample is, as in
	 * a test of two samples:
	 *
	 *     1 / (1 / measurements + 1 / samples of noise)
	 */
	double sample_size;
	struct curve noise, cells, scratch;
	/* @grid is the fit on its bins. @smooth is a copy that finally loses its empty ends. */
	struct curve grid, smooth;
	struct convolution convolution;
	/* Points on the curve of measurements that an estimate predicts. */
	struct knot predicted[FIT_MAX_CELLS + CURVE_MAX_COARSE_KNOTS];
	size_t nr_predicted;
	double values[CURVE_MAX_KNOTS];
};

/*
 * Copies @from, without the pieces at each end that together hold less than @least. The bins reach
 * as far as the measurements do, also where the fit has put next to nothing.
 */
static void trim_ends(struct curve *to, const struct curve *from, double least)
{
	size_t first = 0, last = from->count - 1;

	while (first + 1 < last && from->knots[first + 1].p < least)
		first++;
	while (first + 1 < last && from->knots[last - 1].p > 1 - least)
		last--;

	to->count = 0;
	for (size_t i = first; i <= last; i++)
		curve_add(to, from->knots[i].x, i < last ? from->knots[i].p : 1);
}

static void fit_in_rounds(struct filter_state *state, struct fit *fit)
{
	struct coarsening grid = { EVEN_BINS, EXTRA_BINS, 1 / state->sample_size,
				   state->sample_size, false };
	double shift = curve_quantile(&state->noise, 0.5), before = INFINITY, cost = INFINITY;

	/* The first guess is the measurements, less the median of the noise. */
	state->smooth.count = 0;
	for (size_t i = 0; i < state->result->measured.count; i++) {
		struct knot knot = state->result->measured.knots[i];

		curve_add(&state->smooth, knot.x - shift, knot.p);
	}

	curve_coarsen(&state->grid, &state->smooth, grid);
	fit_by_richardson_lucy(fit, &state->grid);
	trim_ends(&state->smooth, &state->grid, 0);

	for (int round = 0; round < MAX_ROUNDS; round++) {
		if (round >= MIN_ROUNDS && before - cost < MIN_GAIN_PER_ROUND)
			break;
		curve_coarsen(&state->grid, &state->smooth, grid);
		before = cost;
		cost = fit_by_scoring(fit, &state->grid);
		trim_ends(&state->smooth, &state->grid, 0);
	}
	trim_ends(&state->smooth, &state->grid, fmin(MIN_AT_END / state->sample_size, 0.01));
}

/* Appends the probability that a measurement is below @x, if the true times are @times. */
static void predict_at(struct filter_state *state, const struct curve *times, double x)
{
	double p = 0;

	if (state->nr_predicted && x <= state->predicted[state->nr_predicted - 1].x)
		return;

	convolution_shares_below(&state->convolution, times, x, state->values);
	for (size_t k = 0; k + 1 < times->count; k++)
		p += state->values[k] * (times->knots[k + 1].p - times->knots[k].p);
	state->predicted[state->nr_predicted++] = (struct knot){ x, fmin(fmax(p, 0), 1) };
}

/*
 * Predicts the measurements' curve if the true times are @times. The points are at the cells'
 * knots, with more on both sides where the noise reaches beyond the measurements.
 */
static void predict_measurements(struct filter_state *state, const struct curve *times)
{
	const struct convolution_piece *piece = state->convolution.pieces,
				       *end = piece + state->convolution.count;
	double median = curve_quantile(times, 0.5);

	state->nr_predicted = 0;
	for (; piece < end && median + piece->x < state->cells.knots->x; piece++)
		predict_at(state, times, median + piece->x);
	for (size_t j = 0; j < state->cells.count; j++)
		predict_at(state, times, state->cells.knots[j].x);
	for (; piece < end; piece++)
		predict_at(state, times, median + piece->x);
}

/* Tests the last prediction against the measurements, as Kolmogorov and Smirnov do. */
static bool is_prediction_close(const struct filter_state *state)
{
	double limit = HARMLESS_MISFIT + KOLMOGOROV_LIMIT / sqrt(state->sample_size);

	for (const struct knot *at = state->predicted; at < state->predicted + state->nr_predicted;
	     at++)
		if (fabs(at->p - curve_share_below(&state->cells, at->x)) > limit)
			return false;
	return true;
}

/* What the noise does to one quantile of the true times. */
struct noise_effect {
	/* The predicted quantile of the measurements, less the true one. */
	double shift;
	/*
	 * The spread of the true times around that quantile, as a share of the measurements'
	 * spread. It is near 1 where the noise hardly matters, and near 0 where the spread is all
	 * noise.
	 */
	double true_share;
};

/*
 * Returns the effect at the probability @p, between two points of the last prediction, which must
 * be that of @times. @cursor starts at zero, and keeps the place between calls with rising @p.
 */
static struct noise_effect effect_at(const struct filter_state *state, const struct curve *times,
				     double p, size_t *cursor)
{
	const struct knot *low, *high;
	double low_x, high_x, part;

	while (*cursor + 2 < state->nr_predicted && state->predicted[*cursor + 1].p < p)
		++*cursor;
	low = &state->predicted[*cursor];
	high = low + 1;
	low_x = curve_quantile(times, low->p);
	high_x = curve_quantile(times, high->p);
	part = high->p > low->p ? fmin(fmax((p - low->p) / (high->p - low->p), 0), 1) : 0;
	return (struct noise_effect){ (1 - part) * (low->x - low_x) + part * (high->x - high_x),
				      fmin((high_x - low_x) / (high->x - low->x), 1) };
}

/*
 * Makes the final estimate from the smooth one, after predict_measurements() for that. Where the
 * noise is small beside the spread, the measurements' own detail is real, and finer than any bins.
 * Each quantile therefore becomes
 *
 *     smooth + weight * (measured - predicted)
 *
 * with a weight near 1 there, and near 0 where the spread is mostly noise.
 */
static int restore_detail(struct filter_state *state)
{
	const struct curve *measured = &state->result->measured;
	struct curve *points = &state->scratch, *estimate = &state->result->estimate;
	size_t cursor = 0, own = 0;

	/* The quantiles are taken at the knots of both the measured and the smooth curve. */
	points->count = 0;
	for (size_t i = 0; i < measured->count; i++) {
		for (; state->smooth.knots[own].p < measured->knots[i].p; own++)
			points->knots[points->count++] =
				(struct knot){ curve_quantile(measured, state->smooth.knots[own].p),
					       state->smooth.knots[own].p };
		points->knots[points->count++] = measured->knots[i];
	}

	for (size_t i = 0; i < points->count; i++) {
		struct knot point = points->knots[i];
		struct noise_effect effect = effect_at(state, &state->smooth, point.p, &cursor);
		double x = curve_quantile(&state->smooth, point.p);

		state->values[i] = x + pow(effect.true_share, DETAIL_EXPONENT) *
					       (point.x - effect.shift - x);
	}
	/* The corrections may have put quantiles out of order. */
	if (statistics_sort(state->values, points->count))
		return -ENOMEM;

	estimate->count = 0;
	for (size_t i = 0; i < points->count; i++)
		curve_add(estimate, state->values[i], points->knots[i].p);
	if (estimate->count == 1)
		curve_add(estimate, nextafter(estimate->knots->x + EPSILON_NS, INFINITY), 1);
	return 0;
}

/* Makes the result's @explained curve, which is what the final estimate predicts. */
static void add_noise_back(struct filter_state *state)
{
	struct filter_result *result = state->result;
	size_t cursor = 0;

	predict_measurements(state, &result->estimate);
	for (int i = 0; i <= FILTER_TILES; i++) {
		double tile = (double)i / FILTER_TILES;
		/* A sample's extremes stand for these probabilities, not for 0 and 1. */
		double p = fmin(fmax(tile, 0.5 / state->nr_measured), 1 - 0.5 / state->nr_measured);
		double shift = effect_at(state, &result->estimate, p, &cursor).shift;

		curve_add(&result->explained,
			  curve_quantile(&result->estimate, p) + shift + tile * EPSILON_NS, tile);
	}
}

static double interquartile_range(const struct curve *curve)
{
	return curve_quantile(curve, 0.75) - curve_quantile(curve, 0.25);
}

/*
 * Two errors can shift the whole estimate. The first is that the noise's centre is known only from
 * a sample. The second is the timer's step: it is half a step if all true times are equal, and
 * falls as they spread over several steps, which shows what lies within one.
 */
static double find_shift_error(const struct filter_state *state)
{
	double deviation = interquartile_range(&state->noise) / NORMAL_IQR,
	       step = state->result->step;

	return hypot(Z_95 * deviation / sqrt(state->sample_size),
		     step * step /
			     (2 * step + 4 * interquartile_range(&state->result->estimate) +
			      EPSILON_NS));
}

/*
 * The interval comes from the variance of the probability below the quantile, which has two parts.
 * Any sample of n values has p * (1 - p) / n. The noise adds the rest of the fit's variance. The
 * fit uses the effective size of the sample, which is right only for the noise's part, so the first
 * part is taken out of it and added again for the real number of measurements. The margin in
 * probability is then turned into times, and combined with the shift error.
 */
static struct filter_quantile find_quantile(struct filter_state *state, struct fit *fit, double p)
{
	const struct filter_result *result = state->result;
	double x = curve_quantile(&result->estimate, p);
	double from_noise = fit_variance(fit, &state->grid, curve_quantile(&state->grid, p)) -
			    p * (1 - p) / state->sample_size;
	double margin = Z_95 * sqrt(p * (1 - p) / state->nr_measured + fmax(from_noise, 0));

	return (struct filter_quantile){
		p, curve_quantile(&result->measured, p), x,
		x - hypot(x - curve_quantile(&result->estimate, p - margin), result->shift_error),
		x + hypot(curve_quantile(&result->estimate, p + margin) - x, result->shift_error)
	};
}

/*
 * Makes the curve of the noise. A coarse timer cuts off both readings of an interval to a whole
 * @step, which adds two errors, each spread evenly over one step. The cells account for one of
 * them, since each measured value is spread over a step. The noise must supply the other.
 *
 * If the real noise is much less than a step, its sample shows only two neighbouring values, and
 * tells no more than their mean. Those values are replaced by their mean, spread over one step.
 * Wider noise already includes the rounding, and is taken as it is.
 */
static int describe_noise(struct filter_state *state, const struct sample *noise, double step)
{
	double median = sample_quantile(noise, 0.5), sum = 0, squares = 0, near = 0, mean;
	struct sample merged = { 0 };
	int err = 0;

	array_for_each(value, &noise->values) {
		double steps = step > 0 ? (*value - median) / step : INFINITY;

		if (fabs(steps) < 1.5) {
			near++;
			sum += steps;
			squares += steps * steps;
		}
	}
	mean = sum / fmax(near, 1);
	if (near < MIN_NEAR_SHARE * (double)noise->values.count ||
	    squares / near - mean * mean > ROUNDING_VARIANCE) {
		curve_from_sample(&state->noise, noise, fmin(curve_find_step(noise), 1));
		return 0;
	}

	array_for_each(value, &noise->values)
		err = err   ?:
			      sample_add(&merged, fabs(*value - median) / step < 1.5 ?
							  median + mean * step :
							  *value);
	if (!err)
		curve_from_sample(&state->noise, &merged, step);
	free(merged.values.items);
	return err;
}

static int describe_samples(struct filter_state *state, const struct sample *measured,
			    const struct sample *noise)
{
	struct filter_result *result = state->result;
	double nr_noise = (double)noise->values.count;

	state->nr_measured = (double)measured->values.count;
	state->sample_size = 1 / (1 / state->nr_measured + 1 / nr_noise);

	result->step = curve_find_step(measured);
	curve_from_sample(&result->measured, measured, result->step);
	curve_coarsen(&state->cells, &result->measured,
		      (struct coarsening){ EVEN_CELLS, EXTRA_CELLS,
					   MIN_IN_CELL / state->sample_size, state->sample_size,
					   true });

	if (describe_noise(state, noise, result->step))
		return -ENOMEM;
	curve_coarsen(&state->scratch, &state->noise,
		      (struct coarsening){ EVEN_NOISE, EXTRA_NOISE, MIN_IN_NOISE_PIECE / nr_noise,
					   nr_noise, true });
	convolution_init(&state->convolution, &state->scratch);
	return 0;
}

static int estimate(struct filter_state *state)
{
	struct fit *fit = fit_create(&state->cells, &state->convolution, state->sample_size);
	struct filter_result *result = state->result;
	int err;

	if (!fit)
		return -ENOMEM;

	fit_in_rounds(state, fit);
	predict_measurements(state, &state->smooth);
	result->noise_explains = is_prediction_close(state);
	err = restore_detail(state);
	if (!err) {
		curve_thin(&result->estimate, PRECISION_NS);
		add_noise_back(state);
		result->shift_error = find_shift_error(state);
		for (size_t i = 0; i < FILTER_NR_QUANTILES; i++)
			result->quantiles[i] = find_quantile(state, fit, probabilities[i]);
		/* A median that is certainly negative means that the noise is too large. */
		result->noise_explains &= filter_median(result)->high >= 0;
	}
	fit_free(fit);
	return err;
}

struct filter_result *filter_run(const struct sample *measured, const struct sample *noise)
{
	struct filter_result *result = calloc(1, sizeof(*result));
	struct filter_state *state = calloc(1, sizeof(*state));
	int err = -ENOMEM;

	if (result && state) {
		state->result = result;
		err = describe_samples(state, measured, noise) ?: estimate(state);
	}
	free(state);
	if (err)
		free(result);
	return err ? NULL : result;
}

struct filter_distance filter_distance(const struct filter_result *result,
				       const struct sample *measured, double cut)
{
	size_t nr_quantiles = FILTER_TILES + 1 - (size_t)lround(cut * FILTER_TILES);
	size_t count = measured->values.count - (size_t)(cut * (double)measured->values.count);
	double ns = 0, mean = 0;

	for (size_t i = 0; i < nr_quantiles; i++)
		ns += fabs(curve_quantile(&result->explained, (double)i / FILTER_TILES) -
			   curve_quantile(&result->measured, (double)i / FILTER_TILES)) /
		      (double)nr_quantiles;
	for (size_t i = 0; i < count; i++)
		mean += measured->values.items[i];
	return (struct filter_distance){ ns, mean != 0 ? ns / fabs(mean / (double)count) : 0 };
}
