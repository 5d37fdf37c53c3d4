// SPDX-License-Identifier: GPL-2.0-or-later
/* Explains each region in turn, and chooses the findings that the report shows. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"
#include "runfile/mpi_regions.h"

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

const char *pattern_name(enum pattern pattern)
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

	explanation->slow_ns = shape->median + fmax(fmax(SLOW_SHARE * shape->median,
							 SLOW_DEVIATIONS * deviation_ns),
						    4 * summary->timer_cost_ns);
}

static void investigate(struct region_analysis *analysis)
{
	define_slow(analysis->explanation, analysis->summary, analysis->region);
	causes_attribute(analysis);
	/* Waiting is the delay of other ranks or threads, which their own regions explain. */
	if (region_is_waiting(analysis->region))
		return;

	find_stragglers(analysis);
	find_warm_up(analysis);
	find_drift(analysis);
	for (int cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		find_slow_calls(analysis, cause);
		find_steady_loss(analysis, cause);
	}
	find_modes(analysis);
	find_slow_calls(analysis, CAUSE_UNEXPLAINED);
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

static int costliest_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return (a->run_share < b->run_share) - (a->run_share > b->run_share);
}

/*
 * Returns whether @outer only repeats @inner, because its region's calls enclose those of @inner.
 */
static bool encloses(const struct diagnosis *diagnosis, const struct finding *outer,
		     const struct finding *inner)
{
	const struct explanation *around = &diagnosis->regions[outer->region];
	const struct sampled_call *worst = inner->worst;

	if (!finding_has_region(outer) || outer->region == inner->region ||
	    outer->pattern != inner->pattern || outer->cause != inner->cause ||
	    inner->lost_ns < outer->lost_ns / 2 ||
	    around->typical_ns <= diagnosis->regions[inner->region].typical_ns)
		return false;
	array_for_each(at, &around->calls)
		if (at->rank == worst->rank && at->tid == worst->tid &&
		    at->begin_ns <= worst->begin_ns &&
		    at->begin_ns + length_of(at) > worst->begin_ns)
			return true;
	return false;
}

/* Nested regions have the same delay, and the finding of the innermost one says most about it. */
static void choose_findings(struct diagnosis *diagnosis)
{
	struct finding chosen[EXPLAIN_MAX_FINDINGS];
	size_t count = 0;

	if (!diagnosis->findings.count)
		return;
	qsort(diagnosis->findings.items, diagnosis->findings.count, sizeof(*chosen),
	      costliest_first);
	array_for_each(outer, &diagnosis->findings) {
		bool is_left_out = count == EXPLAIN_MAX_FINDINGS;

		array_for_each(inner, &diagnosis->findings)
			is_left_out = is_left_out || encloses(diagnosis, outer, inner);
		if (!is_left_out)
			chosen[count++] = *outer;
	}
	memcpy(diagnosis->findings.items, chosen, count * sizeof(*chosen));
	diagnosis->findings.count = count;
}

int diagnosis_make(struct diagnosis *diagnosis, struct summary *summary)
{
	int err = diagnosis_sample(diagnosis, summary);

	for (size_t i = 0; !err && i < summary->regions.count; i++)
		err = explain_region(diagnosis, summary, i);
	if (!err)
		err = find_repeated_faults(diagnosis, summary);
	if (!err)
		choose_findings(diagnosis);
	return err;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < diagnosis->nr_regions; i++)
		free(diagnosis->regions[i].calls.items);
	free(diagnosis->regions);
	free(diagnosis->findings.items);
}
