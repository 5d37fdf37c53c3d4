/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The working state while one region is explained, and the steps that use it. */
#ifndef PERFVAR_ANALYSIS_EXPLAIN_REGION_ANALYSIS_H
#define PERFVAR_ANALYSIS_EXPLAIN_REGION_ANALYSIS_H

#include "analysis/explain/explain.h"
#include "analysis/statistics.h"

/* Some of a region's sampled calls. */
struct subset {
	struct sampled_call **items;
	size_t count;
};

struct region_analysis {
	const struct summary *summary;
	const struct region_summary *region;
	struct explanation *explanation;
	struct diagnosis *diagnosis;
	/* The whole sample and its uniform subsample, both in order of time. */
	struct subset all, uniform;
	/* Each of these three is scratch space with room for the whole sample. */
	struct sampled_call **spare[2];
	double *numbers;
	/*
	 * The region is a rank's computing between two collectives. If the ranks keep in step by
	 * messages, one call can hold many steps of the program, and so even one is evidence.
	 */
	bool has_long_steps;
	bool lacks_memory;
};

static inline double length_of(const struct sampled_call *call)
{
	return call->values[FIELD_LENGTH];
}

static inline struct subset subset_slice(struct subset subset, size_t first, size_t end)
{
	return (struct subset){ subset.items + first, end - first };
}

/* Returns the uniform calls that no finding explains yet. They are kept in spare[0]. */
struct subset unexplained_calls(struct region_analysis *analysis);

/* Returns the value of @field nearest to the quantile @p, or NAN if no call has that field. */
double subset_quantile(struct region_analysis *analysis, struct subset subset, size_t field,
		       double p);

static inline double subset_median_ns(struct region_analysis *analysis, struct subset subset)
{
	return subset_quantile(analysis, subset, FIELD_LENGTH, 0.5);
}

/* Returns how many of the region's calls a part of the uniform subsample stands for. */
static inline double subset_calls(const struct region_analysis *analysis, struct subset subset)
{
	return (double)subset.count * (double)region_recorded(analysis->region) /
	       (double)analysis->uniform.count;
}

struct finding finding_new(const struct region_analysis *analysis, enum pattern pattern);

/*
 * Returns a finding that the uniform calls @slow take longer than @usual. It has their lengths and
 * the time lost, and a cause if one accounts for at least half of the difference.
 */
struct finding finding_of_contrast(struct region_analysis *analysis, enum pattern pattern,
				   struct subset slow, struct subset usual);

/*
 * Keeps a finding about @calls, and returns true, if it loses at least @least_share of the region's
 * time and also matters to the run.
 */
bool finding_keep(struct region_analysis *analysis, const struct finding *finding,
		  struct subset calls, double least_share);

/* Returns whether @calls mostly wait for another thread, as at a barrier. */
bool calls_wait_for_partners(const struct region_analysis *analysis, struct subset calls);

/* Returns how many threads make @calls at the same time, on average, or NAN without memory. */
double count_concurrent_threads(struct subset calls);

/* Adds a finding if the whole run loses much time to faults that no region's finding covers. */
int find_repeated_faults(struct diagnosis *diagnosis, const struct summary *summary);

/* Sets the time of each cause in each sampled call, and the explanation's sums of them. */
void causes_attribute(struct region_analysis *analysis);

/* Divides the time that @call took above the typical call among the causes. */
void causes_split(const struct region_analysis *analysis, const struct sampled_call *call,
		  double parts_ns[NR_CAUSES]);

/* A trend or a pair of modes must cost this share of the region's time. */
#define MIN_PATTERN_LOSS 0.03
/* Phases of a run must differ by this factor, since a shared machine has slow phases of its own. */
#define MIN_PHASE_FACTOR 2

/* Each of these may add a finding. It marks the calls that it explains, and ignores marked ones. */
void find_stragglers(struct region_analysis *analysis);
void find_warm_up(struct region_analysis *analysis);
void find_drift(struct region_analysis *analysis);
void find_modes(struct region_analysis *analysis);
void find_slow_calls(struct region_analysis *analysis, enum cause cause);
void find_steady_loss(struct region_analysis *analysis, enum cause cause);

/*
 * Returns the interval in nanoseconds at which the slowest calls in @slow recur, or 0 if they are
 * not periodic. @slow must be in order of time.
 */
double find_period_ns(struct region_analysis *analysis, struct subset slow);

#endif /* PERFVAR_ANALYSIS_EXPLAIN_REGION_ANALYSIS_H */
