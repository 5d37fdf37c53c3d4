/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a comparison needs of a run, or of a folder of runs. They are loaded one at a time. */
#ifndef PERFVAR_ANALYSIS_COMPARE_SET_H
#define PERFVAR_ANALYSIS_COMPARE_SET_H

#include "analysis/summary/summary.h"
#include "base/notes.h"

#define SET_NR_QUANTILES 50

enum quantity_kind {
	QUANTITY_TIME,
	QUANTITY_REGION,
	/* The time in all calls of a region, which a median says nothing of. */
	QUANTITY_SUM,
	QUANTITY_COUNTER,
	QUANTITY_ENERGY,
};

struct observed {
	/* Its run's place in the set. */
	size_t run;
	double value;
	/* Of a region in a set of one: how its median varies over the run, as a logarithm. */
	double within;
	/* Of a region, in the middles of as many equal shares. */
	float quantiles_ns[SET_NR_QUANTILES];
};

/* A region's value is its median, and energy is in µJ. */
struct quantity {
	enum quantity_kind kind;
	char *name;
	bool is_time;
	/* Of a region: over all runs. */
	double sum_ns;
	DECLARE_ARRAY(struct observed, runs);
};

struct run_set {
	const char *path;
	/* When each began, in order, as Unix time in seconds; NAN if it is not known. */
	DECLARE_ARRAY(double, starts_s);
	DECLARE_ARRAY(struct quantity, quantities);
	/* From a kind and a name to the index of that quantity. */
	json_t *indices;
	/* The first run's; and from the name of each condition to its value, as text. */
	json_t *command, *conditions;
	bool simulated;
	/* Runs that failed or are damaged. */
	size_t nr_faulty;
};

/* It adds to @warnings. Call run_set_free() also after a failure. */
int run_set_load(struct run_set *set, const char *path, struct notes *warnings,
		 struct error *error);
void run_set_free(struct run_set *set);

const struct quantity *run_set_find(const struct run_set *set, enum quantity_kind kind,
				    const char *name);

/* Adds a warning for each condition that differs. */
void conditions_compare(json_t *first, json_t *second, const char *first_name,
			const char *second_name, struct notes *warnings);

#endif /* PERFVAR_ANALYSIS_COMPARE_SET_H */
