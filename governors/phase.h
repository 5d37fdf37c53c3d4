/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tells a program's phases apart, and learns how the speed of each follows the frequency. */
#ifndef PERFVAR_GOVERNORS_PHASE_H
#define PERFVAR_GOVERNORS_PHASE_H

#include "power_curve.h"

#define MAX_PHASES 8

/**
 * struct observation - an interval, in terms that do not depend on the hardware
 * @stretch: the top frequency over the one in force
 * @pace: the time of an instruction, in cycles of the top frequency
 * @density: work per instruction. Work is misses, which a spinning thread does not make.
 * @cost: busy nanoseconds per unit of work
 * @power: in any unit; zero if unknown
 */
struct observation {
	int64_t stretch;
	int64_t pace;
	int64_t density;
	int64_t cost;
	int64_t power;
};

/* Sums of products of the changes from one interval to the next. Old ones fade. */
struct response {
	int64_t pairs;
	int64_t stretch_stretch, stretch_pace, stretch_density;
	int64_t pace_pace, pace_density, density_density;
	/* As stretch_stretch, each times the mean stretch of its pair. */
	int64_t weighted_stretch;
};

struct phase {
	/* Zero for an unused slot. */
	int64_t visits;
	/* Its recent time, had it run at the top frequency. */
	int64_t weight_ns;
	/* The chance that it ends after an interval. */
	int64_t hazard;
	struct observation mean;
	struct response response;
	struct power_curve power;

	/* The share of its time at the top that a lower frequency stretches, and its error. */
	int64_t sensitivity;
	int64_t doubt;

	/* The time that it lost is exposed_ns - (1 - sensitivity) * exposed_work_ns. */
	int64_t exposed_ns;
	int64_t exposed_work_ns;
};

/* Zero it to start. */
struct phase_table {
	struct phase items[MAX_PHASES];
	/* These count from 1. The second is the last that was measured at two frequencies. */
	size_t latest, last_measured;
	struct observation last;
};

/* Returns the phase that @seen belongs to, or null if it is like none. */
struct phase *phase_find(struct phase_table *table, const struct observation *seen);

/* The least important one. */
struct phase *phase_spare(struct phase_table *table);
void phase_init(struct phase *phase, const struct observation *seen);

void phase_observe(struct phase_table *table, struct phase *phase, const struct observation *seen);

bool phase_is_measured(const struct phase *phase);

/* Its time at @stretch over that at the top. */
static inline int64_t phase_time_at(int64_t sensitivity, int64_t stretch)
{
	return FIXED_ONE + fixed_times(sensitivity, stretch - FIXED_ONE);
}

#endif /* PERFVAR_GOVERNORS_PHASE_H */
