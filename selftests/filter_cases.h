/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Invented measurements whose true times are known, for testing the noise filter. */
#ifndef PERFVAR_FILTER_CASES_H
#define PERFVAR_FILTER_CASES_H

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/filter/filter.h"

typedef double draw(gsl_rng *random);

#define DRAW(name, value)                          \
	static inline double name(gsl_rng *random) \
	{                                          \
		return value;                      \
	}

#define NORMAL(mean, deviation) ((mean) + gsl_ran_gaussian(random, deviation))
#define NOW_AND_THEN(chance, value) (gsl_rng_uniform(random) < (chance) ? (value) : 0)

DRAW(fixed, 3000)
DRAW(bell, NORMAL(12000, 250))
DRAW(flat, gsl_ran_flat(random, 4000, 6500))
DRAW(tailed, gsl_ran_pareto(random, 10, 6000))
DRAW(two_peaks, NORMAL(7000, 120) + NOW_AND_THEN(0.25, 1100))
DRAW(tiny, NORMAL(100, 10))
DRAW(seconds, NORMAL(2e9, 1e7))
DRAW(two_scales, NORMAL(1000, 60) + NOW_AND_THEN(0.4, 1e7))

DRAW(decaying, 25 + gsl_ran_exponential(random, 350))
DRAW(echoing, 20 + gsl_ran_gamma(random, 2, 12) + NOW_AND_THEN(0.15, NORMAL(2500, 300)))
DRAW(slight, 18 + gsl_ran_exponential(random, 12))
DRAW(early, -gsl_ran_exponential(random, 300))
DRAW(outlying, decaying(random) + NOW_AND_THEN(0.005, gsl_ran_flat(random, 1e6, 1e8)))
DRAW(slow, gsl_ran_exponential(random, 2e7))

static const struct filter_case {
	const char *name;
	draw *truth, *noise;
	size_t count;
	/* The timer's resolution in nanoseconds. */
	double step;
	/* The largest error that the filter may leave, as a share of the error without it. */
	double allowed;
} filter_cases[] = {
	{ "bell", bell, echoing, 200000, 1, 0.01 },
	{ "flat", flat, decaying, 200000, 1, 0.015 },
	{ "tailed", tailed, echoing, 200000, 1, 0.015 },
	{ "two-peaks", two_peaks, decaying, 200000, 1, 0.025 },
	{ "constant", fixed, decaying, 200000, 1, 0.01 },
	{ "100-ns", tiny, slight, 50000, 1, 0.02 },
	{ "seconds", seconds, slow, 50000, 1, 0.02 },
	{ "two-scales", two_scales, decaying, 50000, 1, 0.05 },
	{ "negative-noise", tailed, early, 50000, 1, 0.04 },
	{ "far-outliers", bell, outlying, 50000, 1, 0.001 },
	{ "steps-of-100", bell, decaying, 50000, 100, 0.03 },
	{ "steps-of-1000", bell, slight, 50000, 1000, 0.5 },
	{ "1000-samples", bell, echoing, 1000, 1, 0.1 },
};

struct drawn_case {
	struct sample truth, measured, noise;
};

static inline double read_timer(const struct filter_case *which, gsl_rng *random, double ns)
{
	return which->step * floor(ns / which->step + gsl_rng_uniform(random));
}

static inline struct drawn_case draw_case(const struct filter_case *which, size_t count,
					  unsigned long seed)
{
	gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
	struct drawn_case drawn = { 0 };

	gsl_rng_set(random, seed);
	while (count--) {
		double ns = which->truth(random), noise_ns = which->noise(random);

		sample_add(&drawn.truth, ns);
		sample_add(&drawn.measured, read_timer(which, random, ns + noise_ns));
		sample_add(&drawn.noise, read_timer(which, random, which->noise(random)));
	}
	gsl_rng_free(random);
	return drawn;
}

static inline void free_case(struct drawn_case *drawn)
{
	free(drawn->truth.values.items);
	free(drawn->measured.values.items);
	free(drawn->noise.values.items);
}

static inline struct filter_result *filter_case(struct drawn_case *drawn)
{
	if (sample_sort(&drawn->truth) || sample_sort(&drawn->measured) ||
	    sample_sort(&drawn->noise))
		abort();
	return filter_run(&drawn->measured, &drawn->noise);
}

/* Returns the mean distance between the quantiles of @curve and those of @truth. */
static inline double error_of(const struct curve *curve, const struct sample *truth)
{
	double sum = 0;

	for (int i = 0; i < FILTER_TILES; i++) {
		double p = (i + 0.5) / FILTER_TILES;

		sum += fabs(curve_quantile(curve, p) - sample_quantile(truth, p));
	}
	return sum / FILTER_TILES;
}

#endif /* PERFVAR_FILTER_CASES_H */
