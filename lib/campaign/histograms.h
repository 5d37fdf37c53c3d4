/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Histograms of the times of steps. All timers of a group share their bins, so that they can be
 * drawn in one figure.
 */
#ifndef PERFVAR_CAMPAIGN_HISTOGRAMS_H
#define PERFVAR_CAMPAIGN_HISTOGRAMS_H

#include "campaign/results.h"

#define HISTOGRAMS_NR_BINS 24

struct histograms_bins {
	bool is_logarithmic;
	double edges_ns[HISTOGRAMS_NR_BINS + 1];
};

/*
 * Chooses bins for the results from @first up to, but without, @end. They reach from the lowest 1st
 * percentile to the highest 99th. Returns false if none of the results has steps.
 */
bool histograms_choose_bins(struct histograms_bins *bins, const struct result *first,
			    const struct result *end);

/*
 * Returns the share of @sample, which is not empty, in bin number @bin. A bin includes its lower
 * edge, and the last one its upper edge too.
 */
double histograms_share_in_bin(const struct sample *sample, const struct histograms_bins *bins,
			       size_t bin);

#endif /* PERFVAR_CAMPAIGN_HISTOGRAMS_H */
