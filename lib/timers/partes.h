/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * ParTES, an experiment of TacVar's. It times gauges of two lengths, the sides ta and tb, to show
 * whether a timer tells them apart. Its search finds the shortest interval that the timer measures
 * well.
 */
#ifndef PERFVAR_TIMERS_PARTES_H
#define PERFVAR_TIMERS_PARTES_H

#include "analysis/sample.h"
#include "timers/gauge_timing.h"

/* The search gives up at this interval. */
#define PARTES_LONGEST_NS 1e8

/* A gauge's length, and the kernels that run before and after each such gauge. */
struct partes_side {
	double ns;
	struct cache_kernel_settings front, rear;
};

struct partes_settings {
	struct partes_side sides[2];
	/* A timer's id, and an index of gauge_name(). */
	unsigned int timer, gauge;
	/* How many samples each member takes, and how many quantiles sum them up. */
	uint64_t nr_tests, nr_quantiles;
	/* Only this share of the quantiles, from the lowest, counts towards a distance. */
	double kept_share;
};

/* The samples of one side. Zero it to start. */
struct partes_series {
	/* Whole nanoseconds. The root has the samples of all members, by rank. */
	double *measured;
	/* Only the root has the pooled samples in ascending order. */
	struct sample sorted;
	/* The gauge's steps per nanosecond. The root has the rates of all members, by rank. */
	double *rates;
};

/*
 * Takes the samples of @side, which is 0 or 1. All members call it, and all or none fail. Free
 * @series also after a failure.
 */
int partes_measure(struct partes_series *series, const struct team_member *member,
		   const struct partes_settings *settings, int side, struct error *error);
void partes_free(struct partes_series *series);

/* An interval that the search has tried, and the timer's mean error in measuring it. */
struct partes_probe {
	double ns, error_ns;
};

/* Zero it to start, and free() the items of @probes. */
struct partes_search {
	/* Only the root has the probes, with the shortest interval first. */
	DECLARE_ARRAY(struct partes_probe, probes);
	/* Zero if no interval up to PARTES_LONGEST_NS is within the tolerance. */
	double shortest_ns;
};

/*
 * Looks for the shortest interval whose mean error is at most the share @tolerance of its length.
 * The gauges run between the kernels of the first side. All members call it, and all or none fail.
 */
int partes_search(struct partes_search *search, const struct team_member *member,
		  const struct partes_settings *settings, double tolerance, struct error *error);

#endif /* PERFVAR_TIMERS_PARTES_H */
