// SPDX-License-Identifier: GPL-2.0-or-later
/* Measures subsets of a sample, and decides which findings matter enough to be kept. */

#include <math.h>

#include "analysis/explain/region_analysis.h"

/*
 * A region may be too small to matter. So a finding must also cost this share of the run, and a
 * third of the share that it needs of its region.
 */
#define MIN_RUN_SHARE 0.01
#define RUN_PER_REGION_SHARE (1.0 / 3)
#define MIN_LOST_NS 100e3
#define MIN_CAUSE_SHARE 0.5

struct subset unexplained_calls(struct region_analysis *analysis)
{
	struct subset subset = { analysis->spare[0], 0 };

	array_for_each(at, &analysis->uniform)
		if (!(*at)->is_explained)
			subset.items[subset.count++] = *at;
	return subset;
}

double subset_quantile(struct region_analysis *analysis, struct subset subset, size_t field,
		       double p)
{
	size_t count = 0;

	array_for_each(at, &subset)
		if (!isnan((*at)->values[field]))
			analysis->numbers[count++] = (*at)->values[field];
	return count ? statistics_nearest(analysis->numbers, count, p) : NAN;
}

struct finding finding_new(const struct region_analysis *analysis, enum pattern pattern)
{
	return (struct finding){ .region = analysis->region - analysis->summary->regions.items,
				 .pattern = pattern,
				 .cause = CAUSE_UNEXPLAINED,
				 .usual_ns = analysis->explanation->typical_ns,
				 .rank = RUN_UNKNOWN,
				 .cpu = RUN_UNKNOWN };
}

struct finding finding_of_contrast(struct region_analysis *analysis, enum pattern pattern,
				   struct subset slow, struct subset usual)
{
	struct finding finding = finding_new(analysis, pattern);

	finding.slow_ns = subset_median_ns(analysis, slow);
	finding.usual_ns = subset_median_ns(analysis, usual);
	finding.nr_calls = subset_calls(analysis, slow);
	finding.lost_ns = finding.nr_calls * (finding.slow_ns - finding.usual_ns);
	array_for_each(at, &slow)
		if (!finding.worst || length_of(*at) > length_of(finding.worst))
			finding.worst = *at;

	for (size_t cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		double share = (subset_quantile(analysis, slow, cause, 0.5) -
				subset_quantile(analysis, usual, cause, 0.5)) /
			       (finding.slow_ns - finding.usual_ns);

		if (share >= MIN_CAUSE_SHARE && share > finding.share) {
			finding.cause = cause;
			finding.share = share;
		}
	}
	if (finding.cause == CAUSE_UNEXPLAINED)
		finding.share = finding.lost_ns / fmax(analysis->explanation->excess_ns, 1);
	finding.share = fmin(finding.share, 1);
	return finding;
}

/* Data without a clock has no elapsed time, so its longest region stands in for the run. */
static double run_length_ns(const struct summary *summary)
{
	double longest_ns = 1;

	if (!summary->run.format->lacks_clock)
		return fmax((double)summary->elapsed_ns, 1);
	array_for_each(region, &summary->regions)
		longest_ns = fmax(longest_ns,
				  (double)region->sum_ns / (double)summary->run.nr_ranks);
	return longest_ns;
}

bool finding_keep(struct region_analysis *analysis, const struct finding *finding,
		  struct subset calls, double least_share)
{
	const struct region_summary *region = analysis->region;
	double recorded = (double)region_recorded(region);
	double whole_ns = finding->lost_ns * (double)region_calls(region) / recorded;
	double nr_threads, run_share;
	struct finding *kept;

	if (!(finding->lost_ns >= least_share * region->distribution.mean * recorded) ||
	    whole_ns < MIN_LOST_NS)
		return false;

	nr_threads = count_concurrent_threads(calls);
	analysis->lacks_memory |= isnan(nr_threads);
	run_share = whole_ns / nr_threads / run_length_ns(analysis->summary);
	if (!(run_share >= fmax(MIN_RUN_SHARE, least_share * RUN_PER_REGION_SHARE)))
		return false;
	if ((finding->cause == (enum cause)PERFVAR_NOISE_BLOCKED ||
	     finding->cause == CAUSE_UNEXPLAINED) &&
	    calls_wait_for_partners(analysis, calls))
		return false;

	kept = array_push(&analysis->diagnosis->findings);
	analysis->lacks_memory |= !kept;
	if (kept) {
		*kept = *finding;
		kept->run_share = fmin(run_share, 1);
	}
	return true;
}
