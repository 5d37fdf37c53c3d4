// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Divides each call's time among the causes. Some causes are recorded with their time. Others are
 * only counted, and get a cost for each count if the rest of the time follows the count closely.
 */

#include <math.h>

#include "analysis/explain/region_analysis.h"

/* This value holds what is left of a call's time while the causes are taken from it. */
#define REST CAUSE_UNEXPLAINED
#define FEW_CALLS 5
/* This share of the calls must have a cost for each count within a factor of the median. */
#define MIN_AGREEMENT 0.7
#define AGREEMENT_FACTOR 3
#define MIN_NOISE_SAMPLES 20
/* Without the module, interrupts are timed only for a part of the run, if they seem to matter. */
#define MIN_INTERRUPT_SHARE 0.05

struct counted_cause {
	enum field field;
	unsigned int cause;
	/* A call's count matters if it differs from the typical count by this share of that. */
	double least_change;
	/* The highest believable cost of one count, if few calls show it and if many do. */
	double most_ns[2];
};

/* Interrupts and switches are left out, since any long call has more, whatever made it long. */
static const struct counted_cause counted_causes[] = {
	{ FIELD_FAULTS, PERFVAR_NOISE_PAGE_FAULT, 0.1, { 20e3, 1e6 } },
	{ FIELD_CYCLES, PERFVAR_NOISE_FREQUENCY, 0, { 1.2, 1.2 } },
	{ FIELD_INSTRUCTIONS, CAUSE_INSTRUCTIONS, 0.05, { 5, 100 } },
	{ FIELD_MISSES, CAUSE_CACHE_MISSES, 0.2, { 200, 1000 } },
	{ FIELD_FREQUENCY_CHANGES, PERFVAR_NOISE_FREQUENCY, 0, { 0, 1e7 } },
	{ FIELD_MIGRATIONS, PERFVAR_NOISE_MIGRATION, 0, { 0, 1e7 } },
};

static double running_ns(const struct sampled_call *call)
{
	return length_of(call) - call->values[PERFVAR_NOISE_PREEMPTED] -
	       call->values[PERFVAR_NOISE_BLOCKED];
}

/* Replaces each call's cycles by the time that they took beyond that at the typical frequency. */
static void convert_cycles(struct region_analysis *analysis)
{
	bool knows_running = analysis->timed & NOISE_BIT(PREEMPTED);
	double ns_per_cycle;

	array_for_each(at, &analysis->all) {
		float *cycles = &(*at)->values[FIELD_CYCLES];

		*cycles = knows_running && *cycles > 0 ? (float)running_ns(*at) / *cycles : NAN;
	}
	ns_per_cycle = subset_quantile(analysis, analysis->uniform, FIELD_CYCLES, 0.5);
	array_for_each(at, &analysis->all) {
		float *values = (*at)->values;
		double lost_ns = running_ns(*at) * (1 - ns_per_cycle / values[FIELD_CYCLES]);

		/*
		 * User-mode cycles stand still in the kernel's handlers, which have their own
		 * times.
		 */
		lost_ns -= fmin(fmax(lost_ns, 0), running_ns(*at) - values[REST]);
		if (fabs(lost_ns) < 0.03 * length_of(*at))
			lost_ns = 0;
		values[FIELD_CYCLES] = isnan(values[FIELD_CYCLES]) ? NAN : (float)lost_ns;
	}
}

static double change_of(const struct sampled_call *call, enum field field, double typical)
{
	double change = call->values[field] - typical;

	return isnan(change) ? 0 : change;
}

/*
 * Returns the cost of one count, or zero if the time does not follow the count. The cost is the
 * median of extra time over extra count, among the calls whose count differs most from @typical.
 */
static double cost_of_one(struct region_analysis *analysis, const struct counted_cause *counted,
			  double typical)
{
	double usual_rest_ns = subset_quantile(analysis, analysis->uniform, REST, 0.5);
	double least = fmax(counted->least_change * typical, 0.5), sum = 0, squares = 0, cost_ns;
	size_t count = 0, nr_agreeing = 0;

	array_for_each(at, &analysis->all) {
		double change = fabs(change_of(*at, counted->field, typical));

		sum += change >= least ? change * (*at)->weight : 0;
		squares += change >= least ? change * change * (*at)->weight : 0;
	}
	least = fmax(least, sum ? squares / sum / 4 : 0);
	array_for_each(at, &analysis->all) {
		double change = change_of(*at, counted->field, typical);

		if (fabs(change) >= least)
			analysis->numbers[count++] = ((*at)->values[REST] - usual_rest_ns) / change;
	}
	if (!count)
		return 0;

	cost_ns = statistics_nearest(analysis->numbers, count, 0.5);
	for (size_t i = 0; i < count; i++)
		nr_agreeing += analysis->numbers[i] > cost_ns / AGREEMENT_FACTOR &&
			       analysis->numbers[i] < cost_ns * AGREEMENT_FACTOR;
	if (cost_ns > counted->most_ns[count >= FEW_CALLS] ||
	    (double)nr_agreeing < MIN_AGREEMENT * (double)count)
		return 0;
	return cost_ns;
}

static void attribute_count(struct region_analysis *analysis, const struct counted_cause *counted)
{
	double typical = subset_quantile(analysis, analysis->uniform, counted->field, 0.5), cost_ns;

	if (isnan(typical))
		return;
	analysis->explanation->known |= 1U << counted->cause;
	cost_ns = cost_of_one(analysis, counted, typical);
	for (size_t i = 0; cost_ns && i < analysis->all.count; i++) {
		struct sampled_call *call = analysis->all.items[i];
		float ns = (float)(cost_ns * change_of(call, counted->field, typical));

		call->values[counted->cause] += ns;
		call->values[REST] -= ns;
	}
}

/* Returns how far above its median the timer's noise commonly is, or NAN without a sample. */
static double timer_reach_ns(const struct region_summary *region)
{
	const struct sample *noise = &region->timer_noise;

	if (noise->values.count < MIN_NOISE_SAMPLES)
		return NAN;
	return sample_quantile(noise, 0.9) - sample_quantile(noise, 0.5);
}

void causes_split(const struct region_analysis *analysis, const struct sampled_call *call,
		  double parts_ns[NR_CAUSES])
{
	const struct explanation *explanation = analysis->explanation;
	double excess_ns = fmax(length_of(call) - explanation->typical_ns, 0), sum_ns = 0;

	for (size_t cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		float above_ns = call->values[cause] - explanation->typical[cause];

		parts_ns[cause] = above_ns > 0 && cause != CAUSE_TIMER_NOISE ? above_ns : 0;
		sum_ns += parts_ns[cause];
	}
	for (size_t cause = 0; sum_ns > excess_ns && cause < CAUSE_UNEXPLAINED; cause++)
		parts_ns[cause] *= excess_ns / sum_ns;
	excess_ns = fmax(excess_ns - sum_ns, 0);
	parts_ns[CAUSE_TIMER_NOISE] = fmin(excess_ns, call->values[CAUSE_TIMER_NOISE]);
	parts_ns[CAUSE_UNEXPLAINED] = excess_ns - parts_ns[CAUSE_TIMER_NOISE];
}

static void sum_up(struct region_analysis *analysis)
{
	struct explanation *explanation = analysis->explanation;
	double parts_ns[NR_CAUSES], sampled_ns = 0;

	array_for_each(at, &analysis->all) {
		if (length_of(*at) <= explanation->typical_ns)
			continue;
		causes_split(analysis, *at, parts_ns);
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

enum cause cause_of_delay(enum delay_kind kind)
{
	static const unsigned int causes[NR_DELAY_KINDS] = {
		[DELAY_TASK] = PERFVAR_NOISE_PREEMPTED,	 [DELAY_IRQ] = PERFVAR_NOISE_IRQ,
		[DELAY_SOFTIRQ] = PERFVAR_NOISE_SOFTIRQ, [DELAY_CGROUP] = PERFVAR_NOISE_PREEMPTED,
		[DELAY_HYPERVISOR] = CAUSE_UNEXPLAINED,	 [DELAY_WAIT] = PERFVAR_NOISE_BLOCKED,
	};

	return causes[kind];
}

/* Gives the calls the time of each kind of noise that they lack, and that the delays have. */
static void add_delays(struct region_analysis *analysis)
{
	const struct timeline *timeline = &analysis->diagnosis->timeline;
	double sums_ns[NR_CAUSES] = { 0 };
	uint32_t added = 0;

	for (size_t kind = 0; kind < NR_DELAY_KINDS; kind++)
		if (timeline->timed_kinds & 1U << kind)
			added |= 1U << cause_of_delay(kind) & NOISE_ALL & ~analysis->timed;
	array_for_each(at, &analysis->all) {
		struct sampled_call *call = *at;
		struct stretch_range delays = { 0 };

		if (added)
			delays = stretches_during(&timeline->delays, call->thread, call->begin_ns,
						  end_of(call));
		array_for_each(delay, &delays) {
			enum cause cause = cause_of_delay(source_of(timeline, delay)->kind);
			double ns = stretch_lost_ns(delay, call->begin_ns, end_of(call));

			call->values[cause] += added & 1U << cause ? (float)ns : 0;
			sums_ns[cause] += call->weight * ns;
		}
	}

	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++) {
		if (!(added & 1U << kind) ||
		    sums_ns[kind] >= MIN_INTERRUPT_SHARE * analysis->explanation->excess_ns)
			continue;
		added &= ~(1U << kind);
		array_for_each(at, &analysis->all)
			(*at)->values[kind] = 0;
	}
	analysis->timed |= added;
}

void causes_attribute(struct region_analysis *analysis)
{
	struct explanation *explanation = analysis->explanation;
	double reach_ns = timer_reach_ns(analysis->region);

	explanation->known = 1U << CAUSE_UNEXPLAINED | !isnan(reach_ns) << CAUSE_TIMER_NOISE;
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
		analysis->timed |= details_time_noise(&analysis->region->details, kind) << kind;
	add_delays(analysis);
	explanation->known |= analysis->timed;
	array_for_each(at, &analysis->all) {
		float *values = (*at)->values;

		values[REST] = values[FIELD_LENGTH];
		for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
			values[REST] -= values[kind];
		values[CAUSE_TIMER_NOISE] = isnan(reach_ns) ? 0 : (float)reach_ns;
	}

	convert_cycles(analysis);
	for (size_t i = 0; i < ARRAY_SIZE(counted_causes); i++)
		attribute_count(analysis, &counted_causes[i]);
	for (size_t cause = 0; cause < CAUSE_UNEXPLAINED; cause++)
		if (explanation->known & 1U << cause)
			explanation->typical[cause] =
				(float)subset_quantile(analysis, analysis->uniform, cause, 0.5);
	sum_up(analysis);
}
