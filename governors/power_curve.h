/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Learns how a phase's power falls with its speed: the share of the top frequency. */
#ifndef PERFVAR_GOVERNORS_POWER_CURVE_H
#define PERFVAR_GOVERNORS_POWER_CURVE_H

#include "arithmetic.h"

#define POWER_POINTS 9

/* Zero it to start. */
struct power_curve {
	/* The first is the top itself, and each other the mean of a range of speeds. */
	struct power_point {
		int64_t speed, power;
		/* How many readings it is worth, as a fraction; zero if none. */
		int64_t weight;
	} points[POWER_POINTS];
	/* The mean distance of a reading from its point. */
	int64_t noise;
};

void power_curve_learn(struct power_curve *curve, int64_t speed, int64_t power);

/*
 * As a share of the power at the top. It is hopeful where it has measured little or
 * nothing, so that a frequency is tried before it is ruled out; and so without readings
 * slower is always better.
 */
int64_t power_curve_at(const struct power_curve *curve, int64_t speed);

#endif /* PERFVAR_GOVERNORS_POWER_CURVE_H */
