/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The AGGREGATED lines of the policy modes. Each cpufreq policy decides for itself, so a line
 * adds up their counts, and gives the frequency of the one that did the most.
 */
#ifndef PERFVAR_COMPAT_URJA_POLICY_LOG_H
#define PERFVAR_COMPAT_URJA_POLICY_LOG_H

#include "compat/urja/log.h"
#include "dvfs/dvfs.h"

struct policy_log {
	struct urja_log *log;
	/* Runs on the sums, to have trident's window. */
	struct governor shadow;
	/* Of the present interval. */
	size_t nr_decisions;
	struct governor_sample sum;
	struct perfvar_decision busiest;
};

/* Has @dvfs, which is open, report to @policy from now on. */
void policy_log_start(struct policy_log *policy, struct urja_log *log, struct dvfs *dvfs);

#endif /* PERFVAR_COMPAT_URJA_POLICY_LOG_H */
