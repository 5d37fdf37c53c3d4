/* SPDX-License-Identifier: MIT */
/* Fits the line from cycles to CLOCK_MONOTONIC_RAW when there is no module. */
#ifndef PERFVAR_RUNTIME_CORE_CLOCK_FIT_H
#define PERFVAR_RUNTIME_CORE_CLOCK_FIT_H

#include <stdbool.h>
#include <stdint.h>

#include <perfvar.h>

/* A shorter baseline would give a line that expires almost at once. */
#define PERFVAR_MIN_BASELINE_NS 100000

/* The system clock read @ns at @cycles, give or take half of @width cycles. */
struct perfvar_clock_sample {
	uint64_t cycles;
	uint64_t ns;
	uint64_t width;
};

/* Zero it to start. */
struct perfvar_calibration {
	struct perfvar_clock_sample origin;
	struct perfvar_clock_sample latest;
};

enum perfvar_fit {
	/* @line is good for as many cycles after @latest as the baseline has. */
	PERFVAR_FIT_GOOD,
	PERFVAR_FIT_TOO_SOON,
	/* The samples are not on one line, so the calibration starts again. */
	PERFVAR_FIT_BROKEN,
};

/* Adds @sample, and gives the line through it and the origin. */
enum perfvar_fit perfvar_calibration_add(struct perfvar_calibration *calibration,
					 struct perfvar_clock_sample sample,
					 struct perfvar_time_page *line);

#endif /* PERFVAR_RUNTIME_CORE_CLOCK_FIT_H */
