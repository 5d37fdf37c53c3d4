// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a cause that makes some calls slow, or that takes time from every call. */

#include <math.h>

#include "analysis/explain/region_analysis.h"

/*
 * A finding must cost these shares of the region's time. Every machine has some interrupts,
 * preemption and stalls, so those must cost more before they are reported.
 */
#define MIN_LOSS 0.015
#define MIN_BACKGROUND_LOSS 0.05
#define MIN_UNEXPLAINED_LOSS 0.15
#define MIN_LOSS_OF_FEW 0.2
#define MIN_STEADY_LOSS 0.15

#define FEW_CALLS 5
#define MIN_UNEXPLAINED_FACTOR 2.5
#define IN_ONE_PLACE 0.9
/* The sampler gets its CPU within this time of when a sample is due. */
#define SAMPLER_DELAY_NS 1e6
#define AT_SAMPLES 0.8
/* Even a call that does nothing but fault spends some of its time outside the kernel. */
#define MAX_ESTIMATED_SHARE 0.95

static bool is_background(enum cause cause)
{
	return cause <= (enum cause)PERFVAR_NOISE_PREEMPTED;
}

static double lost_by(const struct region_analysis *analysis, const struct sampled_call *call)
{
	return call->weight * (length_of(call) - analysis->explanation->typical_ns);
}

/* Names the place that has nearly all of the loss. Only the worst call's place needs checking. */
static void locate(const struct region_analysis *analysis, struct subset slow,
		   struct finding *finding)
{
	const struct sampled_call *worst = finding->worst;
	const struct summary *summary = analysis->summary;
	double on_host = 0, on_cpu = 0, in_rank = 0, least = IN_ONE_PLACE * finding->lost_ns;

	array_for_each(at, &slow) {
		double lost_ns = (*at)->host == worst->host ? lost_by(analysis, *at) : 0;

		on_host += lost_ns;
		on_cpu += (*at)->cpu == worst->cpu ? lost_ns : 0;
		in_rank += (*at)->rank == worst->rank ? lost_ns : 0;
	}
	if (on_host >= least && summary->run.ranks.count > 1)
		finding->host = summary->run.ranks.items[worst->rank].host;
	if (in_rank >= least && summary->run.ranks.count > 1)
		finding->rank = summary->run.ranks.items[worst->rank].number;
	/* Other causes go with the thread, on whatever CPU it happens to be. */
	if (on_cpu >= least && (is_background(finding->cause) ||
				finding->cause == (enum cause)PERFVAR_NOISE_FREQUENCY))
		finding->cpu = worst->cpu;
}

static bool spans_a_sample(const struct summary *summary, const struct sampled_call *call)
{
	const struct run_rank *rank = &summary->run.ranks.items[call->rank];
	const json_t *settings = json_object_get(rank->manifest, "settings");
	double interval_ns = json_number_value(json_object_get(settings, "interval_ns"));
	double end_ns = call->begin_ns + length_of(call) -
			(double)run_time_ns(&summary->run, rank, rank->start_ns);

	/* A long call spans a sample whoever has preempted it. */
	return 2 * length_of(call) < interval_ns &&
	       fmod(end_ns, interval_ns) < length_of(call) + SAMPLER_DELAY_NS;
}

/* The sampler is to blame if the calls were hit when it was due, and it has used that much CPU. */
static bool is_by_perfvar(const struct region_analysis *analysis, struct subset slow,
			  const struct finding *finding)
{
	double at_samples_ns = 0;

	if (finding->cause != (enum cause)PERFVAR_NOISE_PREEMPTED ||
	    finding->nr_calls < FEW_CALLS ||
	    finding->share * finding->lost_ns > 2 * (double)analysis->summary->recorder_cpu_ns)
		return false;
	array_for_each(at, &slow)
		at_samples_ns += spans_a_sample(analysis->summary, *at) ? lost_by(analysis, *at) :
									  0;
	return at_samples_ns >= AT_SAMPLES * finding->lost_ns;
}

static double least_loss(const struct finding *finding)
{
	if (finding->period_ns)
		return finding->cause == CAUSE_UNEXPLAINED ? MIN_BACKGROUND_LOSS : MIN_LOSS;
	if (finding->nr_calls < FEW_CALLS)
		return MIN_LOSS_OF_FEW;
	if (finding->cause == CAUSE_UNEXPLAINED)
		return MIN_UNEXPLAINED_LOSS;
	return is_background(finding->cause) ? MIN_BACKGROUND_LOSS : MIN_LOSS;
}

/* Leaves out calls that lose little, since many of them would hide how slow the others are. */
static struct subset keep_costliest(struct region_analysis *analysis, struct subset slow)
{
	double typical_ns = analysis->explanation->typical_ns, sum = 0, logs = 0;
	struct subset kept = { slow.items, 0 };

	array_for_each(at, &slow) {
		sum += sqrt(length_of(*at) - typical_ns) * (*at)->weight;
		logs += sqrt(length_of(*at) - typical_ns) * (*at)->weight *
			log(length_of(*at) - typical_ns);
	}
	array_for_each(at, &slow)
		if (length_of(*at) - typical_ns >= exp(logs / sum) / 8)
			kept.items[kept.count++] = *at;
	return kept;
}

void find_slow_calls(struct region_analysis *analysis, enum cause cause)
{
	const struct explanation *explanation = analysis->explanation;
	struct finding finding = finding_new(analysis, PATTERN_SLOW_CALLS);
	struct subset slow = { analysis->spare[0], 0 };
	double parts_ns[NR_CAUSES], slow_ns = explanation->slow_ns;

	if (cause == CAUSE_UNEXPLAINED)
		slow_ns = fmax(slow_ns, MIN_UNEXPLAINED_FACTOR * explanation->typical_ns);
	array_for_each(at, &analysis->all)
		if ((*at)->cause == cause && !(*at)->is_explained && length_of(*at) > slow_ns)
			slow.items[slow.count++] = *at;
	slow = keep_costliest(analysis, slow);
	if (!slow.count)
		return;

	finding.worst = *slow.items;
	array_for_each(at, &slow) {
		causes_split(analysis, *at, parts_ns);
		finding.share += (*at)->weight * parts_ns[cause];
		finding.lost_ns += lost_by(analysis, *at);
		finding.nr_calls += (*at)->weight;
		if (length_of(*at) > length_of(finding.worst))
			finding.worst = *at;
	}
	finding.cause = cause;
	finding.share = fmin(finding.share / finding.lost_ns, 1);
	finding.slow_ns = finding.usual_ns + finding.lost_ns / finding.nr_calls;
	finding.period_ns = find_period_ns(analysis, slow);
	locate(analysis, slow, &finding);
	finding.is_by_perfvar = is_by_perfvar(analysis, slow, &finding);
	if (finding_keep(analysis, &finding, slow, least_loss(&finding)))
		array_for_each(at, &slow)
			(*at)->is_explained = true;
}

/* A cause that also hits the typical call does not show in the time above the median. */
void find_steady_loss(struct region_analysis *analysis, enum cause cause)
{
	const struct explanation *explanation = analysis->explanation;
	struct finding finding = finding_new(analysis, PATTERN_EVERY_CALL);
	double loss_ns = explanation->typical[cause];

	if (!is_background(cause) && cause != (enum cause)PERFVAR_NOISE_PAGE_FAULT)
		return;
	if (cause == (enum cause)PERFVAR_NOISE_PAGE_FAULT &&
	    !isnan(summary_fault_ns(analysis->summary, analysis->region))) {
		finding.is_estimate = true;
		loss_ns = fmin(analysis->summary->usage.fault_ns *
				       subset_quantile(analysis, analysis->uniform, FIELD_FAULTS,
						       0.5),
			       MAX_ESTIMATED_SHARE * explanation->typical_ns);
	}

	finding.cause = cause;
	finding.share = 1;
	finding.slow_ns = explanation->typical_ns;
	finding.usual_ns = finding.slow_ns - loss_ns;
	finding.nr_calls = (double)region_recorded(analysis->region);
	finding.lost_ns = finding.nr_calls * loss_ns;
	finding.worst = analysis->all.items[analysis->all.count / 2];
	finding_keep(analysis, &finding, analysis->uniform, MIN_STEADY_LOSS);
}
