/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The two samples that perfvar filter works on, from users' files or from a run. */
#ifndef PERFVAR_ANALYSIS_FILTER_INPUTS_H
#define PERFVAR_ANALYSIS_FILTER_INPUTS_H

#include "analysis/sample.h"
#include "base/notes.h"

struct filter_sources {
	/* Either may be "-". Without @noise_path, the noise is a run's own, or else in tf.csv. */
	const char *measured_path, *noise_path;
	/*
	 * The columns, if the files are tables. The noise has @column too, unless it has only one.
	 */
	const char *column, *noise_column;
	/* The region, if @measured_path is a run. Null means the one that took longest. */
	const char *region;
	double ticks_per_ns;
	/* The shares of the largest measurements and of the largest noise samples to leave out. */
	double measured_cut, noise_cut;
};

struct filter_inputs {
	/* Both are sorted, and in nanoseconds. */
	struct sample measured, noise;
	/* What the user should know of how the inputs were taken, and what is damaged in a run. */
	struct notes *remarks, *damage;
};

/* Returns whether the measurements are a run folder, and not a file. */
bool filter_sources_are_run(const struct filter_sources *sources);

/* Call filter_inputs_free() also after a failure. */
int filter_inputs_read(struct filter_inputs *inputs, const struct filter_sources *sources,
		       struct error *error);
void filter_inputs_free(struct filter_inputs *inputs);

#endif /* PERFVAR_ANALYSIS_FILTER_INPUTS_H */
