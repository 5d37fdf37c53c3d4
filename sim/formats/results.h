/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the result files of a simulation while it runs, and lists the jobs that never start. */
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
	/* Only schedule.json and stats.json are written. */
	RESULTS_OF_SCORSA,
	RESULTS_ALL,
};

/* @key names a reason in files, and @text follows "3 of 5 jobs" in a message. */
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
	/* The indexes of the jobs that never started, for each reason. */
	DECLARE_ARRAY(uint32_t, left_out)[NR_LEFT_OUT_REASONS];
	/* Room for sorting the socket numbers of one job. */
	DECLARE_ARRAY(uint32_t, sorted);
	bool lacks_memory;
};

/*
 * Opens the files that @which selects, and makes @results the scenario's observer. Call
 * sim_results_free() also after a failure.
 */
int sim_results_begin(struct sim_results *results, struct scenario *scenario,
		      struct staged_files *files, enum results_files which, struct error *error);

/* Writes the ends of the files. The caller then puts them in place with staged_finish(). */
int sim_results_end(struct sim_results *results, struct error *error);
void sim_results_free(struct sim_results *results);

#endif /* PERFVAR_SIM_FORMATS_RESULTS_H */
