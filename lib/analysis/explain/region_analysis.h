/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the explanation share while they work on one region. */
#ifndef PERFVAR_ANALYSIS_EXPLAIN_REGION_ANALYSIS_H
#define PERFVAR_ANALYSIS_EXPLAIN_REGION_ANALYSIS_H

#include "analysis/explain/explain.h"

struct subset {
	struct sighting **items;
	size_t count;
};

struct inquiry {
	const struct run *run;
	const struct run_region *region;
	struct explanation *explanation;
	struct diagnosis *diagnosis;
	/* In order of time. */
	struct subset all, even;
	/* Each has room for all sightings. */
	struct sighting **spare[2];
	double *numbers;
	bool lacks_memory;
};

static inline double length_of(const struct sighting *sighting)
{
	return sighting->values[FIELD_LENGTH];
}

/* It reorders @numbers, of which there is at least one. */
double numbers_quantile(double *numbers, size_t count, double p);

/* NAN if no sighting has the field. */
double subset_quantile(struct inquiry *inquiry, struct subset subset, size_t field, double p);

static inline double subset_median_ns(struct inquiry *inquiry, struct subset subset)
{
	return subset_quantile(inquiry, subset, FIELD_LENGTH, 0.5);
}

/* How many calls an even subset stands for. */
static inline double subset_calls(const struct inquiry *inquiry, struct subset subset)
{
	return (double)subset.count * (double)inquiry->region->lengths_ns.count /
	       (double)inquiry->even.count;
}

struct finding finding_new(const struct inquiry *inquiry, enum pattern pattern);

/* Of even sightings that are slower than others: fills in the sizes, and seeks the cause. */
struct finding finding_of_contrast(struct inquiry *inquiry, enum pattern pattern,
				   struct subset slow, struct subset usual);

/*
 * Keeps a finding about @calls, and returns true, if it loses at least @least_share of the region's
 * time and also matters to the run.
 */
bool finding_keep(struct inquiry *inquiry, const struct finding *finding, struct subset calls,
		  double least_share);

/* Returns whether @calls mostly wait for another thread, as at a barrier. */
bool calls_wait_for_partners(const struct inquiry *inquiry, struct subset calls);

/* Returns how many threads make @calls at the same time, on average, or NAN without memory. */
double count_concurrent_threads(struct subset calls);

/* Adds a finding if the whole run loses much time to faults that no region's finding covers. */
int find_repeated_faults(struct diagnosis *diagnosis, const struct run *run);

/* Sets each sighting's times and cause, and the explanation's sums. */
void causes_attribute(struct inquiry *inquiry);

/* Splits a sighting's time above the typical. */
void causes_split(const struct inquiry *inquiry, const struct sighting *sighting,
		  double parts_ns[NR_CAUSES]);

/* Each of these claims the calls that it tells of, and leaves claimed ones alone. */
void find_slow_places(struct inquiry *inquiry);
void find_warm_up(struct inquiry *inquiry);
void find_drift(struct inquiry *inquiry);
void find_modes(struct inquiry *inquiry);
void find_slow_calls(struct inquiry *inquiry, enum cause cause);
void find_steady_loss(struct inquiry *inquiry, enum cause cause);

/* Of the larger ones of some slow calls, in order of time. Zero if they have none. */
double find_period_ns(struct inquiry *inquiry, struct subset slow);

#endif /* PERFVAR_ANALYSIS_EXPLAIN_REGION_ANALYSIS_H */
