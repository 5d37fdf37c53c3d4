/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes the AGGREGATED lines of the policy modes. Each cpufreq policy decides for itself, so a
 * line adds up their counts, and gives the frequency of the one that ran the most instructions.
 */
#ifndef PERFVAR_COMPAT_URJA_POLICY_LOG_H
#define PERFVAR_COMPAT_URJA_POLICY_LOG_H

#include "compat/urja/log.h"
#include "dvfs/dvfs.h"

struct policy_log {
	struct urja_log *log;
	/* This copy of the policy runs on the sums, to give the figures of trident's window. */
	struct governor shadow;
	/* These describe the decisions of the present interval. */
	size_t nr_decisions;
	struct governor_sample sum;
	struct perfvar_decision busiest;
};

/* Makes @dvfs, which must be open, pass its decisions to @policy. */
void policy_log_start(struct policy_log *policy, struct urja_log *log, struct dvfs *dvfs);

#endif /* PERFVAR_COMPAT_URJA_POLICY_LOG_H */
