// SPDX-License-Identifier: GPL-2.0-or-later

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/explain/inquiry.h"

/* Of the run's time; a region may be too small to matter. */
#define MIN_RUN_SHARE 0.002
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

bool finding_keep(struct inquiry *inquiry, const struct finding *finding, double least_share)
{
	const struct run_region *region = inquiry->region;
	double recorded = (double)region->lengths_ns.count;
	double whole_ns = finding->lost_ns * (double)run_region_calls(region) / recorded;
	struct finding *kept;

	if (!(finding->lost_ns >= least_share * region->distribution.mean * recorded) ||
	    whole_ns < fmax(MIN_RUN_SHARE * (double)inquiry->run->elapsed_ns, MIN_LOST_NS))
		return false;
	kept = array_push(&inquiry->diagnosis->findings);
	inquiry->lacks_memory |= !kept;
	if (kept)
		*kept = *finding;
	return true;
}
