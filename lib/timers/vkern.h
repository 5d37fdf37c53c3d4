/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Vkern, an experiment of TacVar's. It times gauges of known lengths, to show each timer's error
 * and how much of that error the filter leaves.
 */
#ifndef PERFVAR_TIMERS_VKERN_H
#define PERFVAR_TIMERS_VKERN_H

#include "analysis/verdict.h"
#include "timers/gauge_timing.h"

#define VKERN_DEFAULT_SAMPLES 10000
/* A folder that has this file holds the results of an earlier run. */
#define VKERN_MARKER_FILE "met.csv"

struct vkern_settings {
	/*
	 * The lengths that each member times. They count steps of the gauge if @in_steps is set,
	 * and otherwise nanoseconds.
	 */
	struct sample lengths;
	bool in_steps;
	/* The kernel that runs before each gauge. */
	struct cache_kernel_settings kernel;
	/* The ids of the timers, in the order in which they are tried. */
	unsigned int timers[PERFVAR_NR_TIMERS], nr_timers;
	/* If this is set, a timer that cannot be opened is a failure. Otherwise it is left out. */
	bool needs_all_timers;
	/* The root calls this before each timer. */
	void (*show_progress)(const char *format, ...) __printf(1, 2);
};

/* How close one timer came to the intended lengths, before and after filtering. */
struct vkern_score {
	const char *timer;
	/* The mean distance of the quantiles from the intended ones. */
	double raw_error_ns, filtered_error_ns;
	double raw_median_ns, filtered_median_ns;
	enum verdict_kind verdict;
};

struct vkern_result {
	int nr_members;
	/* The number of gauges that all members together timed with each timer. */
	size_t nr_samples;
	double intended_median_ns;
	struct vkern_score scores[PERFVAR_NR_TIMERS];
	size_t nr_scores;
};

/*
 * Returns how many samples to take of gauges of about @length_ns, unless the user says. Long gauges
 * and large kernels get fewer than VKERN_DEFAULT_SAMPLES, so that the run stays short.
 */
uint64_t vkern_default_samples(double length_ns, struct cache_kernel_settings kernel);

/*
 * Times the lengths with each timer, and under perfvar run also as the region "vkern". All members
 * call it. Only the root writes the samples into @folder and gets the scores in @result.
 */
int vkern_run(struct vkern_result *result, const struct team_member *member,
	      const struct vkern_settings *settings, const char *folder, struct error *error);

#endif /* PERFVAR_TIMERS_VKERN_H */
