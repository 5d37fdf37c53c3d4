// SPDX-License-Identifier: GPL-2.0-or-later
/* Explains each region in turn. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

/*
 * A slow call is above the median by this share of it, and also by this many standard deviations.
 * The deviation is estimated from the lower quartile, which slow calls do not move.
 */
#define SLOW_SHARE 0.2
#define SLOW_DEVIATIONS 4
#define QUARTILE_DEVIATIONS 0.6745

const char *cause_name(enum cause cause)
{
	static const char *const names[] = { "timer_noise", "instructions", "cache_misses",
					     "unexplained" };

	return cause < CAUSE_TIMER_NOISE ? noise_names[cause] : names[cause - CAUSE_TIMER_NOISE];
}

const char *pattern_name(enum finding_pattern pattern)
{
	static const char *const names[] = {
		[PATTERN_SLOW_CALLS] = "slow_calls", [PATTERN_EVERY_CALL] = "every_call",
		[PATTERN_WARM_UP] = "warm_up",	     [PATTERN_DRIFT] = "drift",
		[PATTERN_MODES] = "modes",	     [PATTERN_SLOW_NODE] = "slow_node",
		[PATTERN_SLOW_RANK] = "slow_rank",   [PATTERN_SLOW_THREAD] = "slow_thread",
		[PATTERN_SLOW_CPU] = "slow_cpu",     [PATTERN_WHOLE_RUN] = "whole_run",
	};

	return names[pattern];
}

const char *finding_cause_name(const struct finding *finding)
{
	if (finding->cause == CAUSE_UNEXPLAINED && finding->pattern != PATTERN_SLOW_CALLS)
		return pattern_name(finding->pattern);
	return cause_name(finding->cause);
}

static void define_slow(struct explanation *explanation, const struct summary *summary,
			const struct region_summary *region)
{
	const struct distribution *shape = &region->distribution;
	double deviation_ns = (shape->median - shape->p25) / QUARTILE_DEVIATIONS;
	double least_ns = fmax(4 * summary->timer_cost_ns,
			       run_has_setting(&summary->run, "stacks") ? STACK_SAMPLE_NS : 0);

	explanation->periodic_ns = shape->median + fmax(SLOW_SHARE * shape->median, least_ns);
	explanation->slow_ns = fmax(explanation->periodic_ns,
				    shape->median + SLOW_DEVIATIONS * deviation_ns);
}

bool diagnosis_covers(const struct diagnosis *diagnosis, const struct summary *summary,
		      size_t region)
{
	enum step_origin origin = diagnosis->step.origin;

	if (origin == STEP_NONE || origin == STEP_OF_RUNTIME || region == diagnosis->step.region)
		return true;
	return !summary->run.regions.items[region].is_observed &&
	       !region_is_of_runtime(&summary->regions.items[region]);
}

/* Waiting is the delay of other ranks or threads, so it counts only with a partner to blame. */
static void investigate_waits(struct region_analysis *analysis)
{
	find_partners(analysis);
	array_for_each(at, &analysis->all)
		(*at)->is_explained = (*at)->partner == TIMELINE_NO_THREAD;
	for (int cause = 0; cause < NR_CAUSES; cause++)
		find_slow_calls(analysis, cause);
}

static void investigate(struct region_analysis *analysis)
{
	size_t index = analysis->region - analysis->summary->regions.items;
	bool is_covered = diagnosis_covers(analysis->diagnosis, analysis->summary, index);

	define_slow(analysis->explanation, analysis->summary, analysis->region);
	causes_attribute(analysis);
	if (region_is_waiting(analysis->region)) {
		if (is_covered)
			investigate_waits(analysis);
		return;
	}

	/*
	 * The steps of all ranks take equally long, so only MPI and OpenMP show who is always late.
	 */
	if (is_covered || region_is_of_runtime(analysis->region))
		find_stragglers(analysis);
	if (!is_covered)
		return;
	find_partners(analysis);
	find_warm_up(analysis);
	find_drift(analysis);
	find_periodic_calls(analysis);
	for (int cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		find_slow_calls(analysis, cause);
		find_steady_loss(analysis, cause);
	}
	find_modes(analysis);
	find_slow_calls(analysis, CAUSE_UNEXPLAINED);
	list_slowest_calls(analysis);
}

static int explain_region(struct diagnosis *diagnosis, const struct summary *summary, size_t index)
{
	struct explanation *explanation = &diagnosis->regions[index];
	size_t count = explanation->calls.count;
	struct sampled_call **lists = calloc(4 * count + 1, sizeof(void *));
	struct region_analysis analysis = { .summary = summary,
					    .region = &summary->regions.items[index],
					    .explanation = explanation,
					    .diagnosis = diagnosis,
					    .numbers = calloc(count + 1, sizeof(double)) };

	analysis.has_long_steps = mpi_region_kind(analysis.region->name) == MPI_REGION_COMPUTING &&
				  balance_has_mpi_waits(&summary->run);
	analysis.lacks_memory = !lists || !analysis.numbers;
	if (!analysis.lacks_memory) {
		analysis.all.items = lists;
		analysis.uniform.items = lists + count;
		analysis.spare[0] = lists + 2 * count;
		analysis.spare[1] = lists + 3 * count;
		array_for_each(call, &explanation->calls) {
			call->thread = timeline_find_thread(&diagnosis->timeline, call->host,
							    call->tid);
			analysis.all.items[analysis.all.count++] = call;
			if (call->is_uniform)
				analysis.uniform.items[analysis.uniform.count++] = call;
		}
		if (analysis.uniform.count >= EXPLAIN_MIN_CALLS)
			investigate(&analysis);
		else if (analysis.has_long_steps && analysis.uniform.count)
			find_stragglers(&analysis);
	}
	free(lists);
	free(analysis.numbers);
	return analysis.lacks_memory ? -ENOMEM : 0;
}

int diagnosis_make(struct diagnosis *diagnosis, struct summary *summary)
{
	int err = diagnosis_sample(diagnosis, summary);

	diagnosis->step = choose_step(summary);
	if (!err && summary->regions.count)
		err = timeline_load(&diagnosis->timeline, summary, diagnosis->hosts);
	for (size_t i = 0; !err && i < summary->regions.count; i++)
		err = explain_region(diagnosis, summary, i);
	if (!err)
		err = find_repeated_faults(diagnosis, summary);
	if (!err)
		choose_findings(diagnosis, summary);
	return err;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < diagnosis->nr_regions; i++)
		free(diagnosis->regions[i].calls.items);
	free(diagnosis->regions);
	free(diagnosis->findings.items);
	free(diagnosis->hosts);
	free(diagnosis->call_culprits.items);
	timeline_free(&diagnosis->timeline);
}
