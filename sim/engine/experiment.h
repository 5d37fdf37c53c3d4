/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A scenario with its profiles: the simulation itself, and those that it is compared with. */
#ifndef PERFVAR_SIM_ENGINE_EXPERIMENT_H
#define PERFVAR_SIM_ENGINE_EXPERIMENT_H

#include "sim/engine/simulation.h"
#include "sim/model/profile.h"

#define STUDY_MAX_SCALES 8

struct study {
	/* The caller sets these, and of the scenario all but the paces, noise and power. */
	struct scenario scenario;
	struct profile *profiles;
	size_t nr_profiles;
	/* Null for the top frequency. */
	const struct governor_config *governor;
	/* @idle_w is NAN for the default, and @cap_w zero for none. */
	double idle_w, cap_w;
	uint32_t seed, nr_repeats;
	/* It may be null. */
	void (*progress)(const struct study *study, uint32_t repeat);

	uint8_t *profile_of;
	size_t nr_jobs_of[PROFILE_MAX];
	/* By profile: under the governor and the cap, and without either. */
	struct pace *paces, *free_paces;
	/* Null unless a profile has steps. */
	double *noise;
	gsl_rng *random;
};

/* It holds 95%. Both ends are NAN if there is none. */
struct range {
	double low, high;
};

struct findings {
	const struct sim_policy *policy;
	struct outcome outcome;
	struct range ranges[NR_FIGURES];
	/* With no governor and no cap; and with steps that do not vary. */
	bool has_unlimited, has_steady;
	struct outcome unlimited, steady;
};

struct scale {
	uint32_t nr_tasks;
	double slowdown;
	struct range range;
	/* So many tasks would meet delays that are too rare for the sample to have. */
	bool is_lower_bound;
};

/* Call study_free() also after a failure. */
int study_prepare(struct study *study, struct error *error);
void study_free(struct study *study);

/* The scenario's observer sees only the simulation that gives the outcome. */
int study_run(struct study *study, struct findings *findings, struct error *error);

/* What a profile's steps cost at growing sizes. Returns how many. */
size_t study_scales(struct study *study, const struct profile *profile,
		    struct scale scales[STUDY_MAX_SCALES]);

#endif /* PERFVAR_SIM_ENGINE_EXPERIMENT_H */
