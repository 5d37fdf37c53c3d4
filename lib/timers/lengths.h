/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lengths of a series of gauges, drawn at random. */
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
	/* The mean of a normal distribution, and the least of the others. */
	double base;
	/* As a share of @base: the range of a uniform one, and the deviation of a normal one. */
	double spread;
	double pareto_shape;
	/* Of a uniform one: if not zero, this many lengths come equally often. */
	uint64_t levels;
	/* Others are drawn again. */
	double min, max;
	uint64_t seed, count;
};

/* Null past the last. */
const char *length_distribution_name(unsigned int index);

int lengths_draw(struct sample *lengths, const struct length_settings *settings,
		 struct error *error);

#endif /* PERFVAR_TIMERS_LENGTHS_H */
