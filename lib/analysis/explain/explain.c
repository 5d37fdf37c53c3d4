// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"
#include "base/text.h"
#include "runfile/mpi_regions.h"

/* A slow call is this share above the median, and as many deviations of the faster half. */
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

static void define_slow(struct explanation *explanation, const struct run *run,
			const struct run_region *region)
{
	const struct distribution *shape = &region->distribution;
	double deviation_ns = (shape->median - shape->p25) / QUARTILE_DEVIATIONS;

	explanation->slow_ns = shape->median + fmax(fmax(SLOW_SHARE * shape->median,
							 SLOW_DEVIATIONS * deviation_ns),
						    4 * run->timer_cost_ns);
}

static void investigate(struct inquiry *inquiry)
{
	define_slow(inquiry->explanation, inquiry->run, inquiry->region);
	causes_attribute(inquiry);
	/* A collective's time is the other ranks' delay, which their own regions explain. */
	if (text_after(inquiry->region->name, MPI_WAITING_PREFIX "MPI_"))
		return;

	find_slow_places(inquiry);
	find_warm_up(inquiry);
	find_drift(inquiry);
	for (int cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		find_slow_calls(inquiry, cause);
		find_steady_loss(inquiry, cause);
	}
	find_modes(inquiry);
	find_slow_calls(inquiry, CAUSE_UNEXPLAINED);
}

static int explain_region(struct diagnosis *diagnosis, const struct run *run, size_t index)
{
	struct explanation *explanation = &diagnosis->regions[index];
	size_t count = explanation->sightings.count;
	struct sighting **lists = calloc(4 * count + 1, sizeof(void *));
	struct inquiry inquiry = { .run = run,
				   .region = &run->regions.items[index],
				   .explanation = explanation,
				   .diagnosis = diagnosis,
				   .numbers = calloc(count + 1, sizeof(double)) };

	inquiry.lacks_memory = !lists || !inquiry.numbers;
	if (!inquiry.lacks_memory) {
		inquiry.all.items = lists;
		inquiry.even.items = lists + count;
		inquiry.spare[0] = lists + 2 * count;
		inquiry.spare[1] = lists + 3 * count;
		array_for_each(sighting, &explanation->sightings) {
			inquiry.all.items[inquiry.all.count++] = sighting;
			if (sighting->is_even)
				inquiry.even.items[inquiry.even.count++] = sighting;
		}
		if (inquiry.even.count >= EXPLAIN_MIN_CALLS)
			investigate(&inquiry);
	}
	free(lists);
	free(inquiry.numbers);
	return inquiry.lacks_memory ? -ENOMEM : 0;
}

static int costliest_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return (a->run_share < b->run_share) - (a->run_share > b->run_share);
}

/* Whether the call of @outer's region that was open around @inner's worst one was slow too. */
static bool encloses(const struct diagnosis *diagnosis, const struct finding *outer,
		     const struct finding *inner)
{
	const struct explanation *around = &diagnosis->regions[outer->region];
	const struct sighting *worst = inner->worst;

	if (!finding_has_region(outer) || outer->region == inner->region ||
	    outer->pattern != inner->pattern || outer->cause != inner->cause ||
	    inner->lost_ns < outer->lost_ns / 2 ||
	    around->typical_ns <= diagnosis->regions[inner->region].typical_ns)
		return false;
	array_for_each(at, &around->sightings)
		if (at->writer == worst->writer && at->tid == worst->tid &&
		    at->begin_ns <= worst->begin_ns &&
		    at->begin_ns + length_of(at) > worst->begin_ns)
			return true;
	return false;
}

/* Nested regions see the same trouble, and the innermost says most. */
static void choose_findings(struct diagnosis *diagnosis)
{
	struct finding chosen[EXPLAIN_MAX_FINDINGS];
	size_t count = 0;

	if (!diagnosis->findings.count)
		return;
	qsort(diagnosis->findings.items, diagnosis->findings.count, sizeof(*chosen),
	      costliest_first);
	array_for_each(outer, &diagnosis->findings) {
		bool is_told = count == EXPLAIN_MAX_FINDINGS;

		array_for_each(inner, &diagnosis->findings)
			is_told = is_told || encloses(diagnosis, outer, inner);
		if (!is_told)
			chosen[count++] = *outer;
	}
	memcpy(diagnosis->findings.items, chosen, count * sizeof(*chosen));
	diagnosis->findings.count = count;
}

int diagnosis_make(struct diagnosis *diagnosis, struct run *run)
{
	int err = diagnosis_sample(diagnosis, run);

	for (size_t i = 0; !err && i < run->regions.count; i++)
		err = explain_region(diagnosis, run, i);
	if (!err)
		err = find_repeated_faults(diagnosis, run);
	if (!err)
		choose_findings(diagnosis);
	return err;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < diagnosis->nr_regions; i++)
		free(diagnosis->regions[i].sightings.items);
	free(diagnosis->regions);
	free(diagnosis->findings.items);
}
