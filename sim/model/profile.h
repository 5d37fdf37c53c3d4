/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How one kind of job behaves: as a run has measured it, or by the defaults. */
#ifndef PERFVAR_SIM_MODEL_PROFILE_H
#define PERFVAR_SIM_MODEL_PROFILE_H

#include <jansson.h>

#include "base/notes.h"
#include "sim/model/speed_table.h"
#include "sim/model/steps.h"

#define PROFILE_MAX 255
#define PROFILE_MIN_STEPS 10
#define PROFILE_BUSY_W 160
#define PROFILE_MEMORY_SHARE 0.25

/* For what a run does not tell. */
struct profile_defaults {
	double busy_w, memory_share;
};

enum profile_source {
	PROFILE_DEFAULT,
	/* From a run at one frequency. */
	PROFILE_MEASURED,
	/* From a run at several. */
	PROFILE_FITTED,
};

struct profile {
	/* The caller sets these three. With no @path it is the defaults; @wanted_step may be null. */
	const char *name, *path, *wanted_step;

	struct job_model model;
	enum profile_source power_source, response_source;
	bool has_own_states, is_simulated;
	/* Null if the run has no region to take for a step. */
	struct steps *steps;
	char *step_name;
	size_t nr_steps;
};

/* Call profile_free() also after a failure. */
int profile_load(struct profile *profile, const struct profile_defaults *defaults,
		 struct notes *notes, struct error *error);
void profile_free(struct profile *profile);

#endif /* PERFVAR_SIM_MODEL_PROFILE_H */
