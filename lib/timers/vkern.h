/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times gauges of known lengths, to show a timer's error and what the filter leaves of it. */
#ifndef PERFVAR_TIMERS_VKERN_H
#define PERFVAR_TIMERS_VKERN_H

#include "analysis/verdict.h"
#include "timers/gauge_timing.h"

/* Zero it to start. Its samples are whole nanoseconds, one member's after another's. */
struct vkern {
	struct gauge_timing timing;
	/* Of one member. */
	size_t count;
	double typical_ns;
	double *intended, *measured, *noise;
};

struct vkern_score {
	const char *timer;
	/* The mean distance of the quantiles from the intended ones. */
	double raw_ns, filtered_ns;
	double raw_median_ns, filtered_median_ns;
	enum verdict_kind verdict;
};

/* All members call these. @lengths are steps of the gauge if @in_steps, and otherwise ns. */
int vkern_open(struct vkern *vkern, const struct team_member *member, const struct sample *lengths,
	       bool in_steps, struct cache_kernel_settings kernel, struct error *error);
int vkern_measure(struct vkern *vkern, unsigned int timer, struct error *error);
/* The same gauges, as calls of a region. */
void vkern_run_as_region(struct vkern *vkern, const char *name);
void vkern_close(struct vkern *vkern);

/* For the root. Fails with -ENOMEM. */
int vkern_score(const struct vkern *vkern, struct vkern_score *score);

#endif /* PERFVAR_TIMERS_VKERN_H */
