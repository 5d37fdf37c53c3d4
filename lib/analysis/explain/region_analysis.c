// SPDX-License-Identifier: GPL-2.0-or-later

#include <gsl/gsl_statistics_double.h>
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

double numbers_quantile(double *numbers, size_t count, double p)
{
	return gsl_stats_select(numbers, 1, count, (size_t)(p * (double)(count - 1) + 0.499));
}

double subset_quantile(struct inquiry *inquiry, struct subset subset, size_t field, double p)
{
	size_t count = 0;

	array_for_each(at, &subset)
		if (!isnan((*at)->values[field]))
			inquiry->numbers[count++] = (*at)->values[field];
	return count ? numbers_quantile(inquiry->numbers, count, p) : NAN;
}

struct finding finding_new(const struct inquiry *inquiry, enum pattern pattern)
{
	return (struct finding){ .region = inquiry->region - inquiry->run->regions.items,
				 .pattern = pattern,
				 .cause = CAUSE_UNEXPLAINED,
				 .usual_ns = inquiry->explanation->typical_ns,
				 .rank = RUN_UNKNOWN,
				 .cpu = RUN_UNKNOWN };
}

struct finding finding_of_contrast(struct inquiry *inquiry, enum pattern pattern,
				   struct subset slow, struct subset usual)
{
	struct finding finding = finding_new(inquiry, pattern);

	finding.slow_ns = subset_median_ns(inquiry, slow);
	finding.usual_ns = subset_median_ns(inquiry, usual);
	finding.nr_calls = subset_calls(inquiry, slow);
	finding.lost_ns = finding.nr_calls * (finding.slow_ns - finding.usual_ns);
	array_for_each(at, &slow)
		if (!finding.worst || length_of(*at) > length_of(finding.worst))
			finding.worst = *at;

	for (size_t cause = 0; cause < CAUSE_UNEXPLAINED; cause++) {
		double share = (subset_quantile(inquiry, slow, cause, 0.5) -
				subset_quantile(inquiry, usual, cause, 0.5)) /
			       (finding.slow_ns - finding.usual_ns);

		if (share >= MIN_CAUSE_SHARE && share > finding.share) {
			finding.cause = cause;
			finding.share = share;
		}
	}
	if (finding.cause == CAUSE_UNEXPLAINED)
		finding.share = finding.lost_ns / fmax(inquiry->explanation->excess_ns, 1);
	finding.share = fmin(finding.share, 1);
	return finding;
}

/* TacVar's data has no elapsed time, so its longest region stands in for the run. */
static double run_length_ns(const struct run *run)
{
	double longest_ns = 1;

	if (!run->tacvar_ranks)
		return fmax((double)run->elapsed_ns, 1);
	array_for_each(region, &run->regions)
		longest_ns = fmax(longest_ns, (double)region->sum_ns / (double)run->tacvar_ranks);
	return longest_ns;
}

bool finding_keep(struct inquiry *inquiry, const struct finding *finding, struct subset calls,
		  double least_share)
{
	const struct run_region *region = inquiry->region;
	double recorded = (double)region->lengths_ns.count;
	double whole_ns = finding->lost_ns * (double)run_region_calls(region) / recorded;
	double nr_threads, run_share;
	struct finding *kept;

	if (!(finding->lost_ns >= least_share * region->distribution.mean * recorded) ||
	    whole_ns < MIN_LOST_NS)
		return false;

	nr_threads = count_concurrent_threads(calls);
	inquiry->lacks_memory |= isnan(nr_threads);
	run_share = whole_ns / nr_threads / run_length_ns(inquiry->run);
	if (!(run_share >= fmax(MIN_RUN_SHARE, least_share * RUN_PER_REGION_SHARE)))
		return false;
	if ((finding->cause == (enum cause)PERFVAR_NOISE_BLOCKED ||
	     finding->cause == CAUSE_UNEXPLAINED) &&
	    calls_wait_for_partners(inquiry, calls))
		return false;

	kept = array_push(&inquiry->diagnosis->findings);
	inquiry->lacks_memory |= !kept;
	if (kept) {
		*kept = *finding;
		kept->run_share = fmin(run_share, 1);
	}
	return true;
}
