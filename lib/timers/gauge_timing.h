/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times a gauge, between a front and a rear kernel, in step with a team. */
#ifndef PERFVAR_TIMERS_GAUGE_TIMING_H
#define PERFVAR_TIMERS_GAUGE_TIMING_H

#include "base/error.h"
#include "timers/cache_kernels.h"
#include "timers/gauges.h"

/* Of all members together. */
#define TEAM_MAX_SAMPLES 100000000
#define GAUGE_MAX_NS 1e11

struct gauge_timing {
	const struct team_member *member;
	struct perfvar_gauge gauge;
	struct cache_kernel front, rear;
	unsigned int timer_id;
	const struct perfvar_timer *timer;
};

/* These succeed or fail for the whole team. Close it in either case. */
int gauge_timing_open(struct gauge_timing *timing, const struct team_member *member,
		      unsigned int gauge, struct cache_kernel_settings front,
		      struct cache_kernel_settings rear, struct error *error);
int gauge_timing_use_timer(struct gauge_timing *timing, unsigned int id, struct error *error);
void gauge_timing_close(struct gauge_timing *timing);

/* Room for @count values of each member in the root, and for its own in the others. */
int team_allocate(const struct team_member *member, double **values, size_t count,
		  struct error *error);

/* Puts all members' values behind the root's. */
void team_pool(const struct team_member *member, double *values, size_t count);

/* For timing by other means: waits, runs the front kernel, and returns the gauge's steps. */
uint64_t gauge_timing_prepare(struct gauge_timing *timing, double ns);

/* Returns what the timer makes of a gauge of @ns. */
double gauge_timing_measure(struct gauge_timing *timing, double ns);

#endif /* PERFVAR_TIMERS_GAUGE_TIMING_H */
