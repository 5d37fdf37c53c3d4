// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Some causes come with their time. Others are only counted, and get a cost for each count if
 * the rest of the time follows the count closely.
 */

#include <math.h>

#include "analysis/explain/region_analysis.h"

/* What is left of a call's time, while the causes are taken from it. */
#define REST CAUSE_UNEXPLAINED
#define FEW_CALLS 5
/* This share of the calls must have a cost for each count within a factor of the median. */
#define MIN_AGREEMENT 0.7
#define AGREEMENT_FACTOR 3
#define MIN_NOISE_SAMPLES 20

struct counted_cause {
	enum field field;
	unsigned int cause;
	/* A count differs if it is this far from the typical, as a share of that. */
	double least_change;
	/* The highest believable cost of one, with few calls to judge by and with many. */
	double most_ns[2];
};

/* Interrupts and switches are not here: any long call catches more of them. */
static const struct counted_cause counted_causes[] = {
	{ FIELD_FAULTS, PERFVAR_NOISE_PAGE_FAULT, 0.1, { 20e3, 1e6 } },
	{ FIELD_CYCLES, PERFVAR_NOISE_FREQUENCY, 0, { 1.2, 1.2 } },
	{ FIELD_INSTRUCTIONS, CAUSE_INSTRUCTIONS, 0.05, { 5, 100 } },
	{ FIELD_MISSES, CAUSE_CACHE_MISSES, 0.2, { 200, 1000 } },
	{ FIELD_FREQUENCY_CHANGES, PERFVAR_NOISE_FREQUENCY, 0, { 0, 1e7 } },
	{ FIELD_MIGRATIONS, PERFVAR_NOISE_MIGRATION, 0, { 0, 1e7 } },
};

static double running_ns(const struct sighting *sighting)
{
	return length_of(sighting) - sighting->values[PERFVAR_NOISE_PREEMPTED] -
	       sighting->values[PERFVAR_NOISE_BLOCKED];
}

static bool is_timed(const struct run_region *region, size_t kind)
{
	return run_region_knows(region, kind) && !(region->noise_untimed & 1U << kind);
}

/* The cycles give way to the time that they took beyond that at the typical frequency. */
static void convert_cycles(struct inquiry *inquiry)
{
	bool knows_running = is_timed(inquiry->region, PERFVAR_NOISE_PREEMPTED);
	double ns_per_cycle;

	array_for_each(at, &inquiry->all) {
		float *cycles = &(*at)->values[FIELD_CYCLES];

		*cycles = knows_running && *cycles > 0 ? (float)running_ns(*at) / *cycles : NAN;
	}
	ns_per_cycle = subset_quantile(inquiry, inquiry->even, FIELD_CYCLES, 0.5);
	array_for_each(at, &inquiry->all) {
		float *values = (*at)->values;
		double lost_ns = running_ns(*at) * (1 - ns_per_cycle / values[FIELD_CYCLES]);

		/* User-mode cycles stand still in the kernel's handlers, which have their own times. */
		lost_ns -= fmin(fmax(lost_ns, 0), running_ns(*at) - values[REST]);
		if (fabs(lost_ns) < 0.03 * length_of(*at))
			lost_ns = 0;
		values[FIELD_CYCLES] = isnan(values[FIELD_CYCLES]) ? NAN : (float)lost_ns;
	}
}

static double change_of(const struct sighting *sighting, enum field field, double typical)
{
	double change = sighting->values[field] - typical;

	return isnan(change) ? 0 : change;
}

/* The median of the rest over the count, among the calls whose count differs most; or zero. */
static double cost_of_one(struct inquiry *inquiry, const struct counted_cause *counted,
			  double typical)
{
	double usual_rest_ns = subset_quantile(inquiry, inquiry->even, REST, 0.5);
	double least = fmax(counted->least_change * typical, 0.5), sum = 0, squares = 0, cost_ns;
	size_t count = 0, nr_agreeing = 0;

	array_for_each(at, &inquiry->all) {
		double change = fabs(change_of(*at, counted->field, typical));

		sum += change >= least ? change * (*at)->weight : 0;
		squares += change >= least ? change * change * (*at)->weight : 0;
	}
	least = fmax(least, sum ? squares / sum / 4 : 0);
	array_for_each(at, &inquiry->all) {
		double change = change_of(*at, counted->field, typical);

		if (fabs(change) >= least)
			inquiry->numbers[count++] = ((*at)->values[REST] - usual_rest_ns) / change;
	}
	if (!count)
		return 0;

	cost_ns = numbers_quantile(inquiry->numbers, count, 0.5);
	for (size_t i = 0; i < count; i++)
		nr_agreeing += inquiry->numbers[i] > cost_ns / AGREEMENT_FACTOR &&
			       inquiry->numbers[i] < cost_ns * AGREEMENT_FACTOR;
	if (cost_ns > counted->most_ns[count >= FEW_CALLS] ||
	    (double)nr_agreeing < MIN_AGREEMENT * (double)count)
		return 0;
	return cost_ns;
}

static void attribute_count(struct inquiry *inquiry, const struct counted_cause *counted)
{
	double typical = subset_quantile(inquiry, inquiry->even, counted->field, 0.5), cost_ns;

	if (isnan(typical))
		return;
	inquiry->explanation->known |= 1U << counted->cause;
	cost_ns = cost_of_one(inquiry, counted, typical);
	for (size_t i = 0; cost_ns && i < inquiry->all.count; i++) {
		struct sighting *sighting = inquiry->all.items[i];
		float ns = (float)(cost_ns * change_of(sighting, counted->field, typical));

		sighting->values[counted->cause] += ns;
		sighting->values[REST] -= ns;
	}
}

/* How far above its median the timer's noise commonly is. */
static double timer_reach_ns(const struct run_region *region)
{
	const struct sample *noise = &region->timer_noise;

	if (noise->values.count < MIN_NOISE_SAMPLES)
		return NAN;
	return sample_quantile(noise, 0.9) - sample_quantile(noise, 0.5);
}

void causes_split(const struct inquiry *inquiry, const struct sighting *sighting,
		  double parts_ns[NR_CAUSES])
{
	const struct explanation *explanation = inquiry->explanation;
	double excess_ns = fmax(length_of(sighting) - explanation->typical_ns, 0), sum_ns = 0;

	for (size_t cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		float above_ns = sighting->values[cause] - explanation->typical[cause];

		parts_ns[cause] = above_ns > 0 && cause != CAUSE_TIMER_NOISE ? above_ns : 0;
		sum_ns += parts_ns[cause];
	}
	for (size_t cause = 0; sum_ns > excess_ns && cause < CAUSE_UNEXPLAINED; cause++)
		parts_ns[cause] *= excess_ns / sum_ns;
	excess_ns = fmax(excess_ns - sum_ns, 0);
	parts_ns[CAUSE_TIMER_NOISE] = fmin(excess_ns, sighting->values[CAUSE_TIMER_NOISE]);
	parts_ns[CAUSE_UNEXPLAINED] = excess_ns - parts_ns[CAUSE_TIMER_NOISE];
}

static void sum_up(struct inquiry *inquiry)
{
	struct explanation *explanation = inquiry->explanation;
	double parts_ns[NR_CAUSES], sampled_ns = 0;

	array_for_each(at, &inquiry->all) {
		if (length_of(*at) <= explanation->typical_ns)
			continue;
		causes_split(inquiry, *at, parts_ns);
		for (size_t cause = 0; cause < NR_CAUSES; cause++) {
			explanation->parts_ns[cause] += (*at)->weight * parts_ns[cause];
			sampled_ns += (*at)->weight * parts_ns[cause];
			if (parts_ns[cause] > parts_ns[(*at)->cause])
				(*at)->cause = cause;
		}
	}
	for (size_t cause = 0; sampled_ns && cause < NR_CAUSES; cause++)
		explanation->parts_ns[cause] *= explanation->excess_ns / sampled_ns;
}

void causes_attribute(struct inquiry *inquiry)
{
	struct explanation *explanation = inquiry->explanation;
	double reach_ns = timer_reach_ns(inquiry->region);

	explanation->known = 1U << CAUSE_UNEXPLAINED | !isnan(reach_ns) << CAUSE_TIMER_NOISE;
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
		explanation->known |= is_timed(inquiry->region, kind) << kind;
	array_for_each(at, &inquiry->all) {
		float *values = (*at)->values;

		values[REST] = values[FIELD_LENGTH];
		for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
			values[REST] -= values[kind];
		values[CAUSE_TIMER_NOISE] = isnan(reach_ns) ? 0 : (float)reach_ns;
	}

	convert_cycles(inquiry);
	for (size_t i = 0; i < ARRAY_SIZE(counted_causes); i++)
		attribute_count(inquiry, &counted_causes[i]);
	for (size_t cause = 0; cause < CAUSE_UNEXPLAINED; cause++)
		if (explanation->known & 1U << cause)
			explanation->typical[cause] = (float)subset_quantile(inquiry, inquiry->even,
									     cause, 0.5);
	sum_up(inquiry);
}
