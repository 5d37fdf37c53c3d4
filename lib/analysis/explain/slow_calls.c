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
#define MAX_DISTURBED_SHARE 0.2
#define MIN_NESTED_FACTOR 1.6
#define MIN_ALIKE_SHARE 0.7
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
	if (finding->period_calls)
		return MIN_LOSS;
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

/* Returns the part of a call's extra time that @cause has taken, from it or from its partner. */
static double part_of(const struct region_analysis *analysis, const struct sampled_call *call,
		      enum cause cause)
{
	double parts_ns[NR_CAUSES];

	causes_split(analysis, call, parts_ns);
	return call->partner != TIMELINE_NO_THREAD && call->cause == cause ?
		       fmax(parts_ns[cause], call->partner_ns) :
		       parts_ns[cause];
}

/* @slow is not empty. Its calls are compared with a length of @usual_ns. */
static struct finding finding_of_calls(struct region_analysis *analysis, struct subset slow,
				       enum cause cause, double usual_ns)
{
	struct finding finding = finding_new(analysis, PATTERN_SLOW_CALLS);
	double excess_ns = 0;

	finding.worst = *slow.items;
	array_for_each(at, &slow) {
		finding.share += (*at)->weight * part_of(analysis, *at, cause);
		excess_ns += lost_by(analysis, *at);
		finding.nr_calls += (*at)->weight;
		if (length_of(*at) > length_of(finding.worst))
			finding.worst = *at;
	}
	finding.cause = cause;
	finding.share = fmin(finding.share / excess_ns, 1);
	finding.slow_ns = finding.usual_ns + excess_ns / finding.nr_calls;
	finding.lost_ns = excess_ns - finding.nr_calls * (usual_ns - finding.usual_ns);
	finding.usual_ns = usual_ns;
	finding.period_ns = find_period_ns(analysis, slow);
	locate(analysis, slow, &finding);
	return finding;
}

static bool keep_slower_than(struct region_analysis *analysis, enum cause cause, double slow_ns,
			     bool needs_culprit)
{
	struct subset slow = { analysis->spare[0], 0 };
	struct finding finding;

	array_for_each(at, &analysis->all)
		if ((*at)->cause == cause && !(*at)->is_explained && length_of(*at) > slow_ns)
			slow.items[slow.count++] = *at;
	if (slow.count)
		slow = keep_costliest(analysis, slow);
	if (!slow.count)
		return false;

	finding = finding_of_calls(analysis, slow, cause, analysis->explanation->typical_ns);
	finding.is_by_perfvar = is_by_perfvar(analysis, slow, &finding);
	if (!finding_keep(analysis, &finding, slow, needs_culprit ? 1 : least_loss(&finding)))
		return false;
	array_for_each(at, &slow)
		(*at)->is_explained = true;
	return true;
}

/* Without a cause a call must be much slower, unless the samples show what it did. */
void find_slow_calls(struct region_analysis *analysis, enum cause cause)
{
	const struct explanation *explanation = analysis->explanation;
	double much_slower_ns = fmax(explanation->slow_ns,
				     MIN_UNEXPLAINED_FACTOR * explanation->typical_ns);

	if (cause != CAUSE_UNEXPLAINED)
		keep_slower_than(analysis, cause, explanation->slow_ns, false);
	else if (!keep_slower_than(analysis, cause, much_slower_ns, false) &&
		 analysis->diagnosis->timeline.has_stacks)
		keep_slower_than(analysis, cause, explanation->slow_ns, true);
}

static double disturbed_ns(const struct region_analysis *analysis, const struct sampled_call *call)
{
	double sum_ns = 0;

	for (int cause = 0; is_background(cause); cause++)
		sum_ns += part_of(analysis, call, cause);
	return sum_ns;
}

bool is_only_disturbed(const struct region_analysis *analysis, const struct sampled_call *call)
{
	return length_of(call) - disturbed_ns(analysis, call) <= analysis->explanation->periodic_ns;
}

bool is_much_disturbed(const struct region_analysis *analysis, const struct sampled_call *call)
{
	return disturbed_ns(analysis, call) >= MAX_DISTURBED_SHARE * length_of(call);
}

static enum cause commonest_cause(struct subset calls)
{
	size_t counts[NR_CAUSES] = { 0 };
	enum cause best = CAUSE_UNEXPLAINED;

	array_for_each(at, &calls)
		if (++counts[(*at)->cause] > counts[best] && !is_background((*at)->cause))
			best = (*at)->cause;
	return best;
}

/* The members that something else has also hit would make the period seem to cost more. */
bool keep_periodic_calls(struct region_analysis *analysis, struct subset calls,
			 struct subset around, uint32_t period, double nr_calls)
{
	double median_ns = subset_median_ns(analysis, calls);
	struct subset pure = { analysis->spare[1], 0 };
	struct finding finding;
	size_t nr_pure;
	bool is_kept;

	array_for_each(at, &calls)
		if (length_of(*at) <= median_ns || !is_much_disturbed(analysis, *at))
			pure.items[pure.count++] = *at;
	/* If many members lose little beside the others, those others have no period. */
	nr_pure = pure.count;
	pure = keep_costliest(analysis, pure);
	if (!pure.count || (double)pure.count < MIN_ALIKE_SHARE * (double)nr_pure)
		return false;
	finding = finding_of_calls(analysis, pure, commonest_cause(pure),
				   around.count ?
					   subset_quantile(analysis, around, FIELD_LENGTH, 0.3) :
					   analysis->explanation->typical_ns);
	finding.period_calls = period;
	finding.lost_ns *= nr_calls / finding.nr_calls;
	finding.nr_calls = nr_calls;

	analysis->around = around;
	/* The members of a period vary in length, so one within it needs more evidence. */
	is_kept = finding_keep(analysis, &finding, pure,
			       around.count && finding.slow_ns <
						       MIN_NESTED_FACTOR * finding.usual_ns ?
				       1 :
				       least_loss(&finding));
	analysis->around = (struct subset){ 0 };
	return is_kept;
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
