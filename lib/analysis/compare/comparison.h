/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two sets of runs, side by side. */
#ifndef PERFVAR_ANALYSIS_COMPARE_COMPARISON_H
#define PERFVAR_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/change.h"
#include "analysis/compare/set.h"
#include "base/notes.h"

struct compared {
	const struct quantity *sides[2];
	/* The means over the runs, less the highest and the lowest fifth. */
	double values[2];
	double confidence;
	struct change change;
};

struct comparison {
	struct run_set sets[2];
	double tolerance;
	bool is_paired;
	/* By kind. Regions are in order of their time, each with its sum behind it. */
	DECLARE_ARRAY(struct compared, rows);
	struct notes *warnings;
};

enum gate {
	GATE_PASSED,
	GATE_UNDECIDED,
	GATE_FAILED,
};

/* Call comparison_free() also after a failure. */
int comparison_make(struct comparison *comparison, const char *first, const char *second,
		    double tolerance, struct error *error);
void comparison_free(struct comparison *comparison);

bool comparison_has_regions(const struct comparison *comparison);

/* @culprit gets the row that decides it, or null. */
enum gate comparison_gate(const struct comparison *comparison, double limit,
			  const struct compared **culprit);

#endif /* PERFVAR_ANALYSIS_COMPARE_COMPARISON_H */
