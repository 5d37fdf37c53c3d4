/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a simulation's files as it runs, and keeps the jobs that never start. */
#ifndef PERFVAR_SIM_FORMATS_RESULTS_H
#define PERFVAR_SIM_FORMATS_RESULTS_H

#include "base/staged.h"
#include "sim/engine/simulation.h"

#define RESULTS_SCHEDULE "schedule.json"
#define RESULTS_STATS "stats.json"
#define RESULTS_JOBS "jobs.csv"
#define RESULTS_TIMELINE "timeline.csv"
#define RESULTS_SUMMARY "summary.json"
#define RESULTS_MAX_STEPS 50000000

enum results_files {
	RESULTS_NONE,
	RESULTS_OF_SCORSA,
	RESULTS_ALL,
};

struct left_out_name {
	const char *key, *text;
};

extern const struct left_out_name left_out_names[NR_LEFT_OUT_REASONS];

struct sim_results {
	struct observer observer;
	const struct scenario *scenario;
	FILE *schedule, *stats, *jobs, *timeline;
	size_t nr_started;
	int64_t nr_steps;
	DECLARE_ARRAY(uint32_t, left_out)[NR_LEFT_OUT_REASONS];
	DECLARE_ARRAY(uint32_t, sorted);
	bool lacks_memory;
};

/* Becomes the scenario's observer. Call sim_results_free() also after a failure. */
int sim_results_begin(struct sim_results *results, struct scenario *scenario,
		      struct staged_files *files, enum results_files which, struct error *error);

/* Completes the files, which the caller then finishes. */
int sim_results_end(struct sim_results *results, struct error *error);
void sim_results_free(struct sim_results *results);

#endif /* PERFVAR_SIM_FORMATS_RESULTS_H */
