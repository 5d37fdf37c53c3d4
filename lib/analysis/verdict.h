/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a timer is good enough for the times that it has measured. */
#ifndef PERFVAR_ANALYSIS_VERDICT_H
#define PERFVAR_ANALYSIS_VERDICT_H

#include "analysis/filter/filter.h"
#include "analysis/sample.h"

/* A timer is good enough if its error is below this share of the median call. */
#define VERDICT_TOLERANCE 0.01

enum verdict_kind {
	VERDICT_NONE,
	VERDICT_TRUSTED,
	VERDICT_FILTERED,
	VERDICT_TOO_SHORT,
};

struct verdict {
	enum verdict_kind kind;
	/* The timer's error in a typical call, and what filtering leaves of it; NAN if unknown. */
	double error_ns, filtered_error_ns;
	bool is_filtered, noise_explains;
	struct filter_quantile quantiles[FILTER_NR_QUANTILES];
};

/* Returns the median size of the noise, which is the error of a typical call. */
double verdict_typical_error(const struct sample *sorted_noise);

/* In both of these, @cost_ns is the timer's least error, or NAN if that is unknown. */
struct verdict verdict_of_filtered(const struct filter_result *result,
				   const struct sample *sorted_noise, double cost_ns);

/* Use this if the sample of noise is too small to filter with. It may be empty. */
struct verdict verdict_of_unfiltered(double median_ns, const struct sample *sorted_noise,
				     double cost_ns);

/* A reading of a coarse timer is off by a third of its step, on average. */
static inline double verdict_cost_ns(double overhead_ns, double step_ns)
{
	return overhead_ns + step_ns / 3;
}

/* Returns "trusted", "filtered" or "too_short", or null for VERDICT_NONE. */
const char *verdict_name(enum verdict_kind kind);

#endif /* PERFVAR_ANALYSIS_VERDICT_H */
