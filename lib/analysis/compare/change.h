/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a figure differs between two sets of runs. Each run is one draw. */
#ifndef PERFVAR_ANALYSIS_COMPARE_CHANGE_H
#define PERFVAR_ANALYSIS_COMPARE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

#define CHANGE_CONFIDENCE 0.95

/* Between runs, where only one tells of it. */
#define CHANGE_ASSUMED_DEVIATION 0.07

enum change_verdict {
	CHANGE_INCONCLUSIVE,
	CHANGE_SAME,
	CHANGE_FASTER,
	CHANGE_SLOWER,
};

/* Logarithms, of which change_judge() reorders the side's. There is at least one. */
struct draws {
	double *logs;
	size_t count;
	/* For a single one: the deviation within its run. */
	double within;
};

struct change_rules {
	double tolerance, confidence;
	/* The Nth runs of the two sides were neighbours in time. */
	bool is_paired;
};

struct change {
	/* Shares: 0.1 is 10% more on the second side. */
	double estimate, low, high;
	enum change_verdict verdict;
	/* Of each side, if it is inconclusive. */
	size_t nr_runs_needed;
};

/* @spare has room for one side's draws. */
struct change change_judge(struct draws a, struct draws b, struct change_rules rules,
			   double *spare);

const char *change_verdict_name(enum change_verdict verdict);

#endif /* PERFVAR_ANALYSIS_COMPARE_CHANGE_H */
