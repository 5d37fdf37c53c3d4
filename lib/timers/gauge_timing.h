/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times a gauge, between a front and a rear kernel, in step with a team. */
#ifndef PERFVAR_TIMERS_GAUGE_TIMING_H
#define PERFVAR_TIMERS_GAUGE_TIMING_H

#include "base/error.h"
#include "timers/cache_kernels.h"
#include "timers/gauges.h"

/* Of all members together. */
#define STOPWATCH_MAX_SAMPLES 100000000
#define STOPWATCH_MAX_NS 1e11

struct stopwatch {
	const struct member *member;
	struct perfvar_gauge gauge;
	struct load front, rear;
	unsigned int timer_id;
	const struct perfvar_timer *timer;
};

/* These succeed or fail for the whole team. Close it in either case. */
int stopwatch_open(struct stopwatch *watch, const struct member *member, unsigned int gauge,
		   struct load_settings front, struct load_settings rear, struct error *error);
int stopwatch_use_timer(struct stopwatch *watch, unsigned int id, struct error *error);
void stopwatch_close(struct stopwatch *watch);

/* Room for @count values of each member in the root, and for its own in the others. */
int stopwatch_allocate(const struct member *member, double **values, size_t count,
		       struct error *error);

/* Puts all members' values behind the root's. */
void stopwatch_pool(const struct member *member, double *values, size_t count);

/* For timing by other means: waits, runs the front kernel, and returns the gauge's steps. */
uint64_t stopwatch_get_ready(struct stopwatch *watch, double ns);

/* Returns what the timer makes of a gauge of @ns. */
double stopwatch_measure(struct stopwatch *watch, double ns);

#endif /* PERFVAR_TIMERS_GAUGE_TIMING_H */
