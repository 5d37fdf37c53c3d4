// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "power_curve.h"

/* In readings. */
#define MAX_WEIGHT (512 * FIXED_ONE)
#define SETTLED_WEIGHT (8 * FIXED_ONE)
#define TRIED_WEIGHT (6 * FIXED_ONE)
#define LONE_WEIGHT (2 * FIXED_ONE)
#define FADING 2048
#define DRIFT_MEMORY 128
#define NOISE_MEMORY 32

/* In mean errors. */
#define OUTLIER 4

/* Energy counters move once a millisecond, which is 5% of an interval. */
#define FIRST_NOISE_SHARE 40

static size_t place_of(int64_t speed)
{
	if (speed >= FIXED_ONE)
		return 0;
	return POWER_POINTS - 1 -
	       governor_clamp(speed, 0, FIXED_ONE) * (POWER_POINTS - 1) / FIXED_ONE;
}

/* Power that went with the square of the speed would fall faster than most processors'. */
static int64_t extend(int64_t power, int64_t from_speed, int64_t to_speed)
{
	return governor_scale_signed(power, to_speed * to_speed, from_speed * from_speed);
}

void power_curve_learn(struct power_curve *curve, int64_t speed, int64_t power)
{
	struct power_point *own = &curve->points[place_of(speed)];
	int64_t expected = own->weight ? extend(own->power, own->speed, speed) : power;
	int64_t error, limit, drift = 0;

	if (!curve->noise)
		curve->noise = power / FIRST_NOISE_SHARE;

	/* A governor that is held up reads too much energy, and next time too little. */
	limit = OUTLIER * curve->noise + 1;
	error = governor_clamp(power - expected, -limit, limit);
	if (own->weight <= SETTLED_WEIGHT && governor_magnitude(error) == limit) {
		/* Either may be the wrong one, so the majority decides. */
		own->weight = own->weight > FIXED_ONE ? own->weight - FIXED_ONE : 0;
		curve->noise += curve->noise / NOISE_MEMORY + 1;
		return;
	}

	/* Other work on the package moves every point alike. */
	if (own->weight > SETTLED_WEIGHT &&
	    governor_magnitude(speed - own->speed) < FIXED_PERCENT(1)) {
		drift = error / DRIFT_MEMORY;
		curve->noise += (governor_magnitude(error) - curve->noise) / NOISE_MEMORY;
	}

	own->weight = governor_clamp(own->weight + FIXED_ONE, 0, MAX_WEIGHT);
	own->speed += fixed_over(speed - own->speed, own->weight);
	own->power += fixed_over(expected + error - own->power, own->weight);

	for (struct power_point *point = curve->points; point < curve->points + POWER_POINTS;
	     point++) {
		point->weight -= point->weight / FADING;
		if (point->weight)
			point->power += drift;
	}
}

static int64_t hopeful_power(const struct power_curve *curve, const struct power_point *point)
{
	int64_t root = (int64_t)governor_square_root(point->weight * FIXED_ONE);

	return governor_clamp(point->power - fixed_over(2 * curve->noise, root), 1, point->power);
}

static int64_t power_at(const struct power_curve *curve, int64_t speed)
{
	const struct power_point *above = NULL, *below = NULL;
	int64_t high, low;

	for (const struct power_point *point = curve->points;
	     !below && point < curve->points + POWER_POINTS; point++)
		if (point->weight > LONE_WEIGHT)
			*(point->speed >= speed ? &above : &below) = point;

	if (!above)
		return below ? extend(below->power, below->speed, speed) : 0;
	high = hopeful_power(curve, above);
	if (!below ||
	    (speed < above->speed && curve->points[place_of(speed)].weight < TRIED_WEIGHT))
		return extend(high, above->speed, speed);

	low = hopeful_power(curve, below);
	return low +
	       governor_scale_signed(high - low, speed - below->speed, above->speed - below->speed);
}

int64_t power_curve_at(const struct power_curve *curve, int64_t speed)
{
	int64_t top = power_at(curve, FIXED_ONE);

	return top > 0 ? fixed_over(power_at(curve, speed), top) : fixed_times(speed, speed);
}
