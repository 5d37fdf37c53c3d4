/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Takes one sample of a timer: all members of a team pass a barrier, run a front kernel, time a
 * gauge, and run a rear kernel. The survey, Vkern and ParTES all measure in this way.
 */
#ifndef PERFVAR_TIMERS_GAUGE_TIMING_H
#define PERFVAR_TIMERS_GAUGE_TIMING_H

#include "base/error.h"
#include "timers/cache_kernels.h"
#include "timers/gauges.h"

/* What one member of a team needs to take samples. */
struct gauge_timing {
	const struct team_member *member;
	struct perfvar_gauge gauge;
	struct cache_kernel front, rear;
	unsigned int timer_id;
	const struct perfvar_timer *timer;
};

/*
 * Allocates the kernels, warms up the CPU and measures the rate of @gauge, which is an index of
 * gauge_name(). All members call it, and it fails for all if it fails for one. Close @timing also
 * after a failure.
 */
int gauge_timing_open(struct gauge_timing *timing, const struct team_member *member,
		      unsigned int gauge, struct cache_kernel_settings front,
		      struct cache_kernel_settings rear, struct error *error);
void gauge_timing_close(struct gauge_timing *timing);

/* Chooses the timer for the next samples. All members call it, and all or none fail. */
int gauge_timing_use_timer(struct gauge_timing *timing, unsigned int id, struct error *error);

/* Takes one sample, and returns the nanoseconds that the timer reads for a gauge of @ns. */
double gauge_timing_measure(struct gauge_timing *timing, double ns);

/*
 * Does only the start of a sample, for a caller that times the gauge itself: it passes the barrier
 * and runs the front kernel. Returns the number of steps that make a gauge of @ns.
 */
uint64_t gauge_timing_prepare(struct gauge_timing *timing, double ns);

#endif /* PERFVAR_TIMERS_GAUGE_TIMING_H */
