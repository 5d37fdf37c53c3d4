// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A measurement is a true time plus independent noise. The grid follows the estimate's
 * quantiles from round to round, so it suits any scale and closes in on a narrow peak.
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/statistics.h"
#include "analysis/filter/filter.h"
#include "analysis/filter/fit.h"

#define MIN_ROUNDS 5
#define MAX_ROUNDS 12
/* In the logarithm of the likelihood. */
#define WORTH_A_ROUND 2

/* Pieces of the outlines: of the true times, of the measurements and of the noise. */
#define EVEN_BINS 56
#define EXTRA_BINS 70
#define EVEN_CELLS 160
#define EXTRA_CELLS 96
#define EVEN_NOISE 256
#define EXTRA_NOISE 128

/* In samples. */
#define LEAST_IN_A_CELL 2.5
#define LEAST_IN_NOISE 6
#define LEAST_AT_AN_END 0.3

/* Detail fades with this power of the share of the spread that is not noise. */
#define FADING 4
#define PRECISION_NS 0.05
/* Keeps a curve rising. */
#define HAIR_NS 0.001

/* In squared steps: just above that of two values which are equally common. */
#define ROUNDING_VARIANCE 0.26
#define MOSTLY 0.98

#define Z_95 1.96
/* In standard deviations of a normal distribution. */
#define QUARTILES_APART 1.349
/* Of Kolmogorov's statistic, which chance exceeds once in 10000 times. */
#define KOLMOGOROV_LIMIT 2.2
#define HARMLESS_MISFIT 0.02

_Static_assert(EVEN_BINS + EXTRA_BINS < FIT_MAX_BINS && EVEN_CELLS + EXTRA_CELLS < FIT_MAX_CELLS &&
		       EVEN_NOISE + EXTRA_NOISE < CURVE_MAX_OUTLINE,
	       "an outline outgrows its room");

static const double probabilities[FILTER_NR_QUANTILES] = { 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99 };

struct work {
	struct filter_result *result;
	double nr_measured;
	/* What the measurements are worth, since the noise too is known only from a sample. */
	double samples;
	struct curve noise, cells, scratch;
	/* The fit, and the same without its empty ends. */
	struct curve grid, smooth;
	struct blur blur;
	/* Measured times, with the probability that an estimate gives to those below. */
	struct knot borders[FIT_MAX_CELLS + CURVE_MAX_OUTLINE];
	size_t nr_borders;
	double values[CURVE_MAX_KNOTS];
};

/* The grid reaches as far as the measurements, also where the fit has put next to nothing. */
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

static void fit_in_rounds(struct work *work, struct fit *fit)
{
	struct outline grid = { EVEN_BINS, EXTRA_BINS, 1 / work->samples, work->samples, false };
	double shift = curve_quantile(&work->noise, 0.5), before = INFINITY, misfit = INFINITY;

	work->smooth.count = 0;
	for (size_t i = 0; i < work->result->measured.count; i++) {
		struct knot knot = work->result->measured.knots[i];

		curve_add(&work->smooth, knot.x - shift, knot.p);
	}

	curve_outline(&work->grid, &work->smooth, grid);
	fit_approach(fit, &work->grid);
	trim_ends(&work->smooth, &work->grid, 0);

	for (int round = 0; round < MAX_ROUNDS; round++) {
		if (round >= MIN_ROUNDS && before - misfit < WORTH_A_ROUND)
			break;
		curve_outline(&work->grid, &work->smooth, grid);
		before = misfit;
		misfit = fit_improve(fit, &work->grid);
		trim_ends(&work->smooth, &work->grid, 0);
	}
	trim_ends(&work->smooth, &work->grid, fmin(LEAST_AT_AN_END / work->samples, 0.01));
}

static void add_border(struct work *work, const struct curve *times, double x)
{
	double p = 0;

	if (work->nr_borders && x <= work->borders[work->nr_borders - 1].x)
		return;

	blur_chances(&work->blur, times, x, work->values);
	for (size_t k = 0; k + 1 < times->count; k++)
		p += work->values[k] * (times->knots[k + 1].p - times->knots[k].p);
	work->borders[work->nr_borders++] = (struct knot){ x, fmin(fmax(p, 0), 1) };
}

/* Those of the cells, and more where the noise reaches beyond the measurements. */
static void blur_borders(struct work *work, const struct curve *times)
{
	const struct blur_piece *piece = work->blur.pieces, *end = piece + work->blur.count;
	double median = curve_quantile(times, 0.5);

	work->nr_borders = 0;
	for (; piece < end && median + piece->x < work->cells.knots->x; piece++)
		add_border(work, times, median + piece->x);
	for (size_t j = 0; j < work->cells.count; j++)
		add_border(work, times, work->cells.knots[j].x);
	for (; piece < end; piece++)
		add_border(work, times, median + piece->x);
}

static bool borders_fit(const struct work *work)
{
	double limit = HARMLESS_MISFIT + KOLMOGOROV_LIMIT / sqrt(work->samples);

	for (const struct knot *at = work->borders; at < work->borders + work->nr_borders; at++)
		if (fabs(at->p - curve_share_below(&work->cells, at->x)) > limit)
			return false;
	return true;
}

/* What the noise does to one quantile of @times. */
struct effect {
	double shift;
	/* How much of the spread around it was there before. */
	double kept;
};

/* After blur_borders(). @border is where to start looking, for rising @p. */
static struct effect effect_at(const struct work *work, const struct curve *times, double p,
			       size_t *border)
{
	const struct knot *low, *high;
	double low_x, high_x, part;

	while (*border + 2 < work->nr_borders && work->borders[*border + 1].p < p)
		++*border;
	low = &work->borders[*border];
	high = low + 1;
	low_x = curve_quantile(times, low->p);
	high_x = curve_quantile(times, high->p);
	part = high->p > low->p ? fmin(fmax((p - low->p) / (high->p - low->p), 0), 1) : 0;
	return (struct effect){ (1 - part) * (low->x - low_x) + part * (high->x - high_x),
				fmin((high_x - low_x) / (high->x - low->x), 1) };
}

/*
 * Where the noise is small beside the spread, the measurements' own detail is real, and
 * finer than any grid. After blur_borders().
 */
static int restore_detail(struct work *work)
{
	const struct curve *measured = &work->result->measured;
	struct curve *places = &work->scratch, *estimate = &work->result->estimate;
	size_t border = 0, own = 0;

	/* The probabilities of both curves' knots. */
	places->count = 0;
	for (size_t i = 0; i < measured->count; i++) {
		for (; work->smooth.knots[own].p < measured->knots[i].p; own++)
			places->knots[places->count++] =
				(struct knot){ curve_quantile(measured, work->smooth.knots[own].p),
					       work->smooth.knots[own].p };
		places->knots[places->count++] = measured->knots[i];
	}

	for (size_t i = 0; i < places->count; i++) {
		struct knot place = places->knots[i];
		struct effect effect = effect_at(work, &work->smooth, place.p, &border);
		double x = curve_quantile(&work->smooth, place.p);

		work->values[i] = x + pow(effect.kept, FADING) * (place.x - effect.shift - x);
	}
	if (statistics_sort(work->values, places->count))
		return -ENOMEM;

	estimate->count = 0;
	for (size_t i = 0; i < places->count; i++)
		curve_add(estimate, work->values[i], places->knots[i].p);
	if (estimate->count == 1)
		curve_add(estimate, nextafter(estimate->knots->x + HAIR_NS, INFINITY), 1);
	return 0;
}

static void explain(struct work *work)
{
	struct filter_result *result = work->result;
	size_t border = 0;

	blur_borders(work, &result->estimate);
	for (int i = 0; i <= FILTER_TILES; i++) {
		double tile = (double)i / FILTER_TILES;
		/* The ends are to be compared with a sample's. */
		double p = fmin(fmax(tile, 0.5 / work->nr_measured), 1 - 0.5 / work->nr_measured);
		double shift = effect_at(work, &result->estimate, p, &border).shift;

		curve_add(&result->explained,
			  curve_quantile(&result->estimate, p) + shift + tile * HAIR_NS, tile);
	}
}

static double quartiles_apart(const struct curve *curve)
{
	return curve_quantile(curve, 0.75) - curve_quantile(curve, 0.25);
}

static double find_shift_error(const struct work *work)
{
	double deviation = quartiles_apart(&work->noise) / QUARTILES_APART,
	       step = work->result->step;

	/* Only times that are spread over several steps of the timer show what lies within one. */
	return hypot(Z_95 * deviation / sqrt(work->samples),
		     step * step /
			     (2 * step + 4 * quartiles_apart(&work->result->estimate) + HAIR_NS));
}

static struct filter_quantile find_quantile(struct work *work, struct fit *fit, double p)
{
	const struct filter_result *result = work->result;
	double x = curve_quantile(&result->estimate, p);
	/* The fit's variance is that of fewer samples, which is right only for the noise's part. */
	double from_noise = fit_variance(fit, &work->grid, curve_quantile(&work->grid, p)) -
			    p * (1 - p) / work->samples;
	double reach = Z_95 * sqrt(p * (1 - p) / work->nr_measured + fmax(from_noise, 0));

	return (struct filter_quantile){
		p, curve_quantile(&result->measured, p), x,
		x - hypot(x - curve_quantile(&result->estimate, p - reach), result->shift_error),
		x + hypot(curve_quantile(&result->estimate, p + reach) - x, result->shift_error)
	};
}

/*
 * A coarse timer rounds up or down by chance, which spreads a time over two steps, and the
 * cells stand for only one. Noise that is much less than a step shows as two values, whose
 * mean is all that they say: that is spread over the other step.
 */
static int describe_noise(struct work *work, const struct sample *noise, double step)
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
	if (near < MOSTLY * (double)noise->values.count ||
	    squares / near - mean * mean > ROUNDING_VARIANCE) {
		curve_from_sample(&work->noise, noise, fmin(curve_find_step(noise), 1));
		return 0;
	}

	array_for_each(value, &noise->values)
		err = err   ?:
			      sample_add(&merged, fabs(*value - median) / step < 1.5 ?
							  median + mean * step :
							  *value);
	if (!err)
		curve_from_sample(&work->noise, &merged, step);
	free(merged.values.items);
	return err;
}

static int describe_samples(struct work *work, const struct sample *measured,
			    const struct sample *noise)
{
	struct filter_result *result = work->result;
	double nr_noise = (double)noise->values.count;

	work->nr_measured = (double)measured->values.count;
	work->samples = 1 / (1 / work->nr_measured + 1 / nr_noise);

	result->step = curve_find_step(measured);
	curve_from_sample(&result->measured, measured, result->step);
	curve_outline(&work->cells, &result->measured,
		      (struct outline){ EVEN_CELLS, EXTRA_CELLS, LEAST_IN_A_CELL / work->samples,
					work->samples, true });

	if (describe_noise(work, noise, result->step))
		return -ENOMEM;
	curve_outline(&work->scratch, &work->noise,
		      (struct outline){ EVEN_NOISE, EXTRA_NOISE, LEAST_IN_NOISE / nr_noise,
					nr_noise, true });
	blur_init(&work->blur, &work->scratch);
	return 0;
}

static int estimate(struct work *work)
{
	struct fit *fit = fit_create(&work->cells, &work->blur, work->samples);
	struct filter_result *result = work->result;
	int err;

	if (!fit)
		return -ENOMEM;

	fit_in_rounds(work, fit);
	blur_borders(work, &work->smooth);
	result->noise_explains = borders_fit(work);
	err = restore_detail(work);
	if (!err) {
		curve_thin(&result->estimate, PRECISION_NS);
		explain(work);
		result->shift_error = find_shift_error(work);
		for (size_t i = 0; i < FILTER_NR_QUANTILES; i++)
			result->quantiles[i] = find_quantile(work, fit, probabilities[i]);
		result->noise_explains &= filter_median(result)->high >= 0;
	}
	fit_free(fit);
	return err;
}

struct filter_result *filter_run(const struct sample *measured, const struct sample *noise)
{
	struct filter_result *result = calloc(1, sizeof(*result));
	struct work *work = calloc(1, sizeof(*work));
	int err = -ENOMEM;

	if (result && work) {
		work->result = result;
		err = describe_samples(work, measured, noise) ?: estimate(work);
	}
	free(work);
	if (err)
		free(result);
	return err ? NULL : result;
}

struct filter_distance filter_distance(const struct filter_result *result,
				       const struct sample *measured, double cut)
{
	size_t tiles = FILTER_TILES + 1 - (size_t)lround(cut * FILTER_TILES);
	size_t count = measured->values.count - (size_t)(cut * (double)measured->values.count);
	double ns = 0, mean = 0;

	for (size_t i = 0; i < tiles; i++)
		ns += fabs(curve_quantile(&result->explained, (double)i / FILTER_TILES) -
			   curve_quantile(&result->measured, (double)i / FILTER_TILES)) /
		      (double)tiles;
	for (size_t i = 0; i < count; i++)
		mean += measured->values.items[i];
	return (struct filter_distance){ ns, mean != 0 ? ns / fabs(mean / (double)count) : 0 };
}
