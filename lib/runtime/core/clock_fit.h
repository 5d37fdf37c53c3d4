/* SPDX-License-Identifier: MIT */
/*
 * Fits the line that converts cycles to CLOCK_MONOTONIC_RAW, for use without the module. The fit's
 * baseline is the span from its first sample, the origin, to its latest.
 */
#ifndef PERFVAR_RUNTIME_CORE_CLOCK_FIT_H
#define PERFVAR_RUNTIME_CORE_CLOCK_FIT_H

#include <stdbool.h>
#include <stdint.h>

#include <perfvar.h>

/* A shorter baseline would give a line that expires almost at once. */
#define PERFVAR_MIN_BASELINE_NS 100000

/* The system clock showed @ns when the counter showed @cycles, give or take half of @width. */
struct perfvar_clock_sample {
	uint64_t cycles;
	uint64_t ns;
	uint64_t width;
};

/* The state of a fit. Zero it before the first sample. */
struct perfvar_clock_fit {
	struct perfvar_clock_sample origin;
	struct perfvar_clock_sample latest;
};

enum perfvar_fit_result {
	/* The line is valid for one more baseline after the latest sample. */
	PERFVAR_FIT_GOOD,
	/* The baseline is still too short for a line. */
	PERFVAR_FIT_TOO_SOON,
	/* The samples are not on one line, so the fit starts again from the new sample. */
	PERFVAR_FIT_BROKEN,
};

/* Adds @sample. If the result is PERFVAR_FIT_GOOD, @line goes through it and the origin. */
enum perfvar_fit_result perfvar_clock_fit_add(struct perfvar_clock_fit *fit,
					      struct perfvar_clock_sample sample,
					      struct perfvar_time_page *line);

#endif /* PERFVAR_RUNTIME_CORE_CLOCK_FIT_H */
