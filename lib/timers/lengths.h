/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The intended lengths of Vkern's gauges, which are drawn at random or come from the user's file.
 */
#ifndef PERFVAR_TIMERS_LENGTHS_H
#define PERFVAR_TIMERS_LENGTHS_H

#include "analysis/sample.h"

enum length_distribution {
	LENGTHS_CONSTANT,
	LENGTHS_UNIFORM,
	LENGTHS_NORMAL,
	LENGTHS_PARETO,
};

struct length_settings {
	enum length_distribution distribution;
	/* The mean of a normal distribution, and the minimum of the others. */
	double base;
	/*
	 * The range of a uniform distribution, or the standard deviation of a normal one, as a
	 * share of @base.
	 */
	double spread;
	double pareto_shape;
	/*
	 * If this is not zero, a uniform distribution has only this many lengths, which are evenly
	 * spaced and come equally often.
	 */
	uint64_t levels;
	/* A length outside these limits is drawn again. */
	double min, max;
	uint64_t seed, count;
};

/* Returns the name of an enum length_distribution, or null past the last. */
const char *length_distribution_name(unsigned int index);

/* Fills the empty @lengths with whole numbers in random order. One seed always gives the same. */
int lengths_draw(struct sample *lengths, const struct length_settings *settings,
		 struct error *error);

/*
 * Keeps only the first @count of the @lengths that were read from @path, or all if @count is zero.
 * Fails with -ERANGE if one of those is not a possible length.
 */
int lengths_take_given(struct sample *lengths, uint64_t count, const char *path,
		       struct error *error);

#endif /* PERFVAR_TIMERS_LENGTHS_H */
