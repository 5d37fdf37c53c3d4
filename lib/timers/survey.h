/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The survey compares all timers of this machine, as perfvar timers shows them. */
#ifndef PERFVAR_TIMERS_SURVEY_H
#define PERFVAR_TIMERS_SURVEY_H

#include "base/error.h"
#include "runtime/core/timers.h"

struct timer_survey {
	/* The figures of each timer, by its id. They are valid only if its @err is zero. */
	struct timer_figures {
		int err;
		const struct perfvar_timer *timer;
		/* Whether a read waits for the instructions before it. */
		bool is_ordered;
		/* The time that one read takes. */
		double cost_ns;
		/* The step in which the readings move. */
		double resolution_ns;
		/*
		 * For gauges of 1 to 2 us: the median magnitude of the error, and the range of the
		 * middle 80% of the errors.
		 */
		double error_ns, jitter_ns;
		/*
		 * The largest offset between the first CPU and another, and the bound on its error.
		 * Both are NAN if there is only one CPU.
		 */
		double skew_ns, skew_error_ns;
	} timers[PERFVAR_NR_TIMERS];
	/* The id of the best timer. */
	unsigned int recommended;
	/* The time that the instruction CPUID takes. It is NAN except on x86. */
	double cpuid_ns;
	bool cpuid_traps;
};

int survey_timers(struct timer_survey *survey, struct error *error);

/* The part of survey_timers() that fills in @skew_ns and @skew_error_ns. */
void survey_skew(struct timer_survey *survey);

/* Returns whether the skew is certain, because it is larger than its own error. */
static inline bool timer_is_skewed(const struct timer_figures *figures)
{
	return figures->skew_ns > figures->skew_error_ns;
}

#endif /* PERFVAR_TIMERS_SURVEY_H */
