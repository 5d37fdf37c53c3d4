/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The results of a campaign, or of one of TacVar's result trees. The repeats of each combination of
 * timer, profile and kernel are pooled into one result. The results that differ only in their timer
 * make a group.
 */
#ifndef PERFVAR_CAMPAIGN_RESULTS_H
#define PERFVAR_CAMPAIGN_RESULTS_H

#include "analysis/sample.h"
#include "campaign/cell.h"
#include "compat/tacvar/config.h"

/* A line of NPB's own table of timers. */
struct result_detail {
	int id;
	char name[32];
	double min_s, max_s, mean_s;
};

struct result {
	char timer[CAMPAIGN_NAME_SIZE], profile[CAMPAIGN_NAME_SIZE], kernel[CAMPAIGN_NAME_SIZE];
	char backend[CAMPAIGN_NAME_SIZE], events[TACVAR_VALUE_SIZE];
	/* The worst outcome of its runs, and the reason. Only runs that passed give numbers. */
	enum cell_outcome outcome;
	struct error why;

	/*
	 * NPB's class and number of ranks, from the log. They are empty and zero if it lacks them.
	 */
	char klass[8];
	long nr_ranks;
	/*
	 * These three samples are sorted. @times has each run's time in seconds, as the workload
	 * prints it. @steps has the nanoseconds of each call of a region that is a step, and
	 * @totals those of the other regions.
	 */
	struct sample times, totals, steps;
	DECLARE_ARRAY(struct result_detail, details);
	/* The median step of each run, in the order of the repeats. */
	struct sample run_medians;
	/* TacVar's own scripts made this result, and they run each combination only once. */
	bool is_from_tacvar;
};

struct results {
	/* The results are sorted by kernel, then profile, then timer, so each group is together. */
	DECLARE_ARRAY(struct result, cells);
	/* The digest of campaign.json, or an empty text if the folder has none. */
	char digest[CAMPAIGN_DIGEST_SIZE];
};

/*
 * Reads the results in @folder, of which there must be at least one. Free them also after a
 * failure.
 */
int results_load(struct results *results, const char *folder, struct error *error);
void results_free(struct results *results);

/* Returns the place after the last result that has the kernel and the profile of @first. */
const struct result *results_end_of_group(const struct results *results,
					  const struct result *first);

/*
 * These return the mean of a sample that is not empty, and its coefficient of variation, which is
 * the standard deviation over the mean.
 */
double results_mean(const struct sample *sample);
double results_variation(const struct sample *sample);

#endif /* PERFVAR_CAMPAIGN_RESULTS_H */
