// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the offset and the drift of a rank's clock, and how far they may be wrong. */

#include <math.h>
#include <sys/param.h>

#include "analysis/summary/clocks.h"

/* The reference's time less this rank's, when this rank's clock showed @at_ns. */
struct offset {
	uint64_t at_ns;
	double ns, error_ns;
};

/* No rank leaves a barrier before all have entered it, which bounds the offset from both sides. */
static bool bound_offset(const struct barriers *own, const struct barriers *reference,
			 struct offset *offset)
{
	int64_t least = INT64_MIN, most = INT64_MAX;

	if (!own->count || own->count != reference->count)
		return false;

	for (size_t i = 0; i < own->count; i++) {
		least = MAX(least, (int64_t)(reference->rows[i].begin_ns - own->rows[i].end_ns));
		most = MIN(most, (int64_t)(reference->rows[i].end_ns - own->rows[i].begin_ns));
	}
	*offset = (struct offset){ own->rows[own->count / 2].end_ns,
				   ((double)least + (double)most) / 2,
				   fabs((double)most - (double)least) / 2 };
	return true;
}

static bool align_by_barriers(const struct clock_aligner *aligner, struct run_rank *rank)
{
	struct offset first, last;

	if (!bound_offset(&aligner->own[0], &aligner->reference[0], &first))
		return false;
	if (!bound_offset(&aligner->own[1], &aligner->reference[1], &last) ||
	    last.at_ns <= first.at_ns)
		last = first;

	rank->clock = (struct run_clock){
		.source = "barriers",
		.at_ns = first.at_ns,
		.offset_ns = first.ns,
		.drift = (last.ns - first.ns) / MAX((double)(last.at_ns - first.at_ns), 1),
		.error_ns = fmax(first.error_ns, last.error_ns),
	};
	/* Two ranks of a host have one clock, unless the bounds say otherwise. */
	if (!strcmp(rank->host, aligner->reference_rank->host) && fabs(first.ns) <= first.error_ns)
		rank->clock = (struct run_clock){ .source = "barriers" };
	return true;
}

struct wall_clock {
	json_int_t offset_ns;
	double drift, error_ns;
};

static struct wall_clock wall_clock_of(const struct run_rank *rank)
{
	const json_t *clock = json_object_get(rank->manifest, "clock");
	const json_t *error = json_object_get(clock, "realtime_error_ns");
	const json_t *at_end = json_object_get(run_rank_end(rank), "realtime_offset_ns");
	struct wall_clock wall = { json_integer_value(json_object_get(clock, "realtime_offset_ns")),
				   0, json_is_integer(error) ? json_number_value(error) : NAN };

	if (at_end && rank->last_ns > rank->start_ns)
		wall.drift =
			(double)(int64_t)((uint64_t)json_integer_value(at_end) - wall.offset_ns) /
			(double)(rank->last_ns - rank->start_ns);
	return wall;
}

static void align_by_wall_clocks(const struct run_rank *reference, struct run_rank *rank)
{
	struct wall_clock ours = wall_clock_of(rank), theirs = wall_clock_of(reference);
	double offset_ns = (double)(int64_t)((uint64_t)ours.offset_ns - theirs.offset_ns);
	double apart_ns = (double)rank->start_ns + offset_ns - (double)reference->start_ns;
	bool is_same_host = !strcmp(rank->host, reference->host);

	rank->clock = (struct run_clock){ .source = "wall clocks" };
	/* Two ranks of a host have one clock, unless they are in different time namespaces. */
	if (is_same_host && fabs(offset_ns) < NS_PER_MS)
		return;

	rank->clock.at_ns = rank->start_ns;
	rank->clock.offset_ns = offset_ns - theirs.drift * apart_ns;
	rank->clock.drift = ours.drift - theirs.drift;
	rank->clock.error_ns = is_same_host ? 0 : ours.error_ns + theirs.error_ns;
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct clock_aligner *aligner = container_of(accumulator, struct clock_aligner,
						     accumulator);
	struct barriers *own = &aligner->own[item->barrier.is_at_end];

	if (own->count < CLOCKS_MAX_BARRIERS)
		own->rows[own->count++] = item->barrier;
	return 0;
}

void clock_aligner_init(struct clock_aligner *aligner)
{
	*aligner = (struct clock_aligner){ { ITEM_BARRIER, take } };
}

void clock_aligner_end_rank(struct clock_aligner *aligner, struct run_rank *rank)
{
	if (!aligner->reference_rank) {
		aligner->reference_rank = rank;
		memcpy(aligner->reference, aligner->own, sizeof(aligner->reference));
	}
	if (!align_by_barriers(aligner, rank))
		align_by_wall_clocks(aligner->reference_rank, rank);
	aligner->own[0].count = 0;
	aligner->own[1].count = 0;
}

void clocks_find_origin(struct run *run)
{
	int64_t first_ns = INT64_MAX;

	array_for_each(rank, &run->ranks)
		first_ns = MIN(first_ns, run_time_ns(run, rank, rank->start_ns));
	run->origin_ns = first_ns;
}
