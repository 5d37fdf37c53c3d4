// SPDX-License-Identifier: GPL-2.0-or-later
/* Estimates the timer's error in a typical call, with and without filtering, and judges it. */

#include <math.h>

#include "analysis/verdict.h"

/* This share of each tail is ignored. It holds interrupts, which longer calls would have too. */
#define TAIL 0.1
/* A gauge is not the real work, so the filter misses some of the error. */
#define UNSEEN_SHARE 0.1
/* A processor overlaps instructions, so no interval has sharper ends than this. */
#define UNSEEN_NS 5
#define FEW_SAMPLES 5
/*
 * With cold caches, a timer can cost this many times what it does at best. Noise beyond that
 * is interrupts, which a long call really suffers, and more of them the longer it is.
 */
#define COLD_FACTOR 50

double verdict_typical_error(const struct sample *sorted_noise)
{
	const double *low = sorted_noise->values.items;
	const double *high = low + sorted_noise->values.count - 1;

	for (size_t i = 0; i < sorted_noise->values.count / 2; i++) {
		if (fabs(*low) > fabs(*high))
			low++;
		else
			high--;
	}
	return fmax(fabs(*low), fabs(*high));
}

static double timers_part(double noise_ns, double cost_ns)
{
	return fmax(fmin(noise_ns, COLD_FACTOR * cost_ns), UNSEEN_NS);
}

struct verdict verdict_of_filtered(const struct filter_result *result,
				   const struct sample *sorted_noise, double cost_ns)
{
	double moved_ns = curve_distance(&result->measured, &result->estimate, TAIL, 1 - TAIL);
	double misfit_ns = curve_distance(&result->measured, &result->explained, TAIL, 1 - TAIL);
	double allowed_ns = VERDICT_TOLERANCE * filter_median(result)->estimate;
	struct verdict verdict = { .is_filtered = true, .noise_explains = result->noise_explains };

	memcpy(verdict.quantiles, result->quantiles, sizeof(verdict.quantiles));
	/* A coarse timer can give equal readings that are all wrong by a part of its step. */
	verdict.error_ns = fmax(fmax(verdict_typical_error(sorted_noise), moved_ns),
				result->step / 4);
	verdict.error_ns = timers_part(verdict.error_ns, cost_ns);
	verdict.filtered_error_ns = fmax(UNSEEN_SHARE * verdict.error_ns, UNSEEN_NS) + misfit_ns +
				    result->shift_error;
	verdict.filtered_error_ns = fmin(verdict.filtered_error_ns, verdict.error_ns);

	if (verdict.error_ns < allowed_ns)
		verdict.kind = VERDICT_TRUSTED;
	else if (verdict.filtered_error_ns < allowed_ns)
		verdict.kind = VERDICT_FILTERED;
	else
		verdict.kind = VERDICT_TOO_SHORT;
	return verdict;
}

struct verdict verdict_of_unfiltered(double median_ns, const struct sample *sorted_noise,
				     double cost_ns)
{
	bool is_sampled = sorted_noise->values.count >= FEW_SAMPLES;
	double allowed_ns = VERDICT_TOLERANCE * median_ns;
	struct verdict verdict = {
		.error_ns = is_sampled ? timers_part(verdict_typical_error(sorted_noise), cost_ns) :
					 cost_ns,
		.filtered_error_ns = NAN,
	};

	if (verdict.error_ns >= allowed_ns)
		verdict.kind = VERDICT_TOO_SHORT;
	else if (is_sampled || COLD_FACTOR * cost_ns < allowed_ns)
		verdict.kind = VERDICT_TRUSTED;
	return verdict;
}

const char *verdict_name(enum verdict_kind kind)
{
	static const char *const names[] = { NULL, "trusted", "filtered", "too_short" };

	return names[kind];
}
