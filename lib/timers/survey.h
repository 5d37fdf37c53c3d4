/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares this machine's timers. */
#ifndef PERFVAR_TIMERS_SURVEY_H
#define PERFVAR_TIMERS_SURVEY_H

#include "base/error.h"
#include "runtime/core/timers.h"

struct timer_survey {
	/* By id. The rest is set only if @err is zero. */
	struct timer_figures {
		int err;
		const struct perfvar_timer *timer;
		/* Whether a read waits for the instructions before it. */
		bool is_ordered;
		/* Of one read. */
		double cost_ns;
		double resolution_ns;
		/* In timing a gauge of 1 to 2 us: the median error, and the range of the middle 80%. */
		double error_ns, jitter_ns;
		/* The largest offset between two CPUs, and how well it is known; NAN with one CPU. */
		double skew_ns, skew_error_ns;
	} timers[PERFVAR_NR_TIMERS];
	unsigned int recommended;
	/* NAN except on x86. */
	double cpuid_ns;
	bool cpuid_traps;
};

int survey_timers(struct timer_survey *survey, struct error *error);

/* Fills in the skews. */
void survey_skew(struct timer_survey *survey);

static inline bool timer_is_skewed(const struct timer_figures *figures)
{
	return figures->skew_ns > figures->skew_error_ns;
}

#endif /* PERFVAR_TIMERS_SURVEY_H */
