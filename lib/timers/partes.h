/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a timer tells two intervals apart, and how short one may be. */
#ifndef PERFVAR_TIMERS_PARTES_H
#define PERFVAR_TIMERS_PARTES_H

#include "analysis/sample.h"
#include "timers/gauge_timing.h"

#define PARTES_LONGEST_NS 1e8

struct partes_side {
	double ns;
	struct cache_kernel_settings front, rear;
};

struct partes_settings {
	struct partes_side sides[2];
	unsigned int timer, gauge;
	/* Samples of each member, and quantiles. */
	uint64_t nr_tests, nr_quantiles;
	/* The share of the quantiles that counts, from the lowest. */
	double kept_share;
};

/* One side's. Zero it to start. */
struct partes_series {
	/* Whole nanoseconds; in the root, one member's after another's. */
	double *measured;
	/* In the root: the same in order, and each member's steps in a nanosecond. */
	struct sample sorted;
	double *rates;
};

/* All members call these. */
int partes_measure(struct partes_series *series, const struct team_member *member,
		   const struct partes_settings *settings, int side, struct error *error);
void partes_free(struct partes_series *series);

struct partes_probe {
	double ns, error_ns;
};

/* Zero it to start, and free() its items. */
struct partes_search {
	/* In the root, as they were tried. */
	DECLARE_ARRAY(struct partes_probe, probes);
	/* Zero if none up to PARTES_LONGEST_NS will do. */
	double shortest_ns;
};

/* Looks for the shortest interval whose error, between the first side's kernels, is within @tolerance. */
int partes_search(struct partes_search *search, const struct team_member *member,
		  const struct partes_settings *settings, double tolerance, struct error *error);

/* As ParTES takes it: the last is the maximum. */
double partes_quantile(const struct sample *sorted, uint64_t index, uint64_t nr_quantiles);

/* ParTES's, which is the gap itself for a perfect timer. */
double partes_distance(const struct partes_series series[2],
		       const struct partes_settings *settings);

/* With the intended gap taken out, and with no weight on the largest sample. */
double partes_error(const struct partes_series series[2], const struct partes_settings *settings);

#endif /* PERFVAR_TIMERS_PARTES_H */
