/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A campaign's tree, or TacVar's, with the repeats of each cell pooled. */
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
	/* The worst of its runs. Only those that passed give numbers. */
	enum cell_outcome outcome;
	struct error why;

	char klass[8];
	long nr_ranks;
	/* In order. The first is in seconds, as the workload prints it. */
	struct sample times, totals, steps;
	DECLARE_ARRAY(struct result_detail, details);
	/* The median step of each run, in the order of the repeats. */
	struct sample run_medians;
	/* TacVar's own scripts made this cell, and they run each one once. */
	bool is_from_tacvar;
};

struct results {
	/* By kernel, then profile, then timer. */
	DECLARE_ARRAY(struct result, cells);
	/* Empty without a campaign.json. */
	char digest[CAMPAIGN_DIGEST_SIZE];
};

/* Free them in either case. */
int results_load(struct results *results, const char *folder, struct error *error);
void results_free(struct results *results);

/* Past the last that has the kernel and the profile of @first. */
const struct result *results_end_of_group(const struct results *results,
					  const struct result *first);

#endif /* PERFVAR_CAMPAIGN_RESULTS_H */
