/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The intervals that a policy can be replayed on. */
#ifndef PERFVAR_ANALYSIS_REPLAY_INPUT_H
#define PERFVAR_ANALYSIS_REPLAY_INPUT_H

#include <stdio.h>

#include <perfvar/governor.h>

#include "analysis/summary/summary.h"
#include "base/notes.h"
#include "base/table.h"
#include "governors/config.h"

#define TRACE_MAX_INTERVALS 20000000
#define TRACE_MAX_GROUPS 4096

/* Those of one cpufreq policy, or of a whole program. */
struct trace_group {
	/* RUN_UNKNOWN if they do not apply. */
	int rank, cpu;
	struct governor_states offered;
	/* Whether those are only the frequencies that were in force. */
	bool is_guess;
	DECLARE_ARRAY(struct perfvar_decision, intervals);
};

/* Zero it to start. */
struct trace {
	DECLARE_ARRAY(struct trace_group, groups);
	size_t nr_intervals;
	/* Of a run folder: its manifest's "governor", and notes of what was damaged. */
	json_t *recorded;
	struct notes *damage;
};

/* @path is a run folder or a CSV file. Call trace_free() also after a failure. */
int trace_load(struct trace *trace, const char *path, const struct governor_policy *policy,
	       struct error *error);
void trace_free(struct trace *trace);

/* Sets each interval's @next_khz. */
int trace_replay(struct trace *trace, const struct governor_config *config, struct error *error);

/* Where the columns of decisions.csv, or of a user's file, are. Those that it lacks are -1. */
struct interval_columns {
	int instructions, misses, cycles, duration, khz;
	int cpu, serial, awake, energy, next_khz, slowdown;
	uint64_t ns_per_unit;
};

int interval_find_columns(struct interval_columns *columns, const struct table *table,
			  bool for_budget, struct error *error);

/* A row of decisions.csv with no counts is blind. In another file they are an error. */
int interval_read(const struct interval_columns *columns, const struct table *table,
		  struct perfvar_decision *interval, struct error *error);

#endif /* PERFVAR_ANALYSIS_REPLAY_INPUT_H */
