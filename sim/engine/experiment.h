/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A scenario with its profiles: the simulation itself, and those that it is compared with. */
#ifndef PERFVAR_SIM_ENGINE_EXPERIMENT_H
#define PERFVAR_SIM_ENGINE_EXPERIMENT_H

#include "sim/engine/simulation.h"
#include "sim/model/profile.h"

#define MAX_SCALING_POINTS 8

struct sim_experiment {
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
	void (*progress)(const struct sim_experiment *experiment, uint32_t repeat);

	uint8_t *profile_of;
	size_t nr_jobs_of[PROFILE_MAX];
	/* By profile: under the governor and the cap, and without either. */
	struct speed_table *speed_tables, *uncontrolled_tables;
	/* Null unless a profile has steps. */
	double *noise;
	gsl_rng *random;
};

/* It holds 95%. Both ends are NAN if there is none. */
struct sim_interval {
	double low, high;
};

struct policy_result {
	const struct sim_policy *policy;
	struct outcome outcome;
	struct sim_interval intervals[NR_OUTCOME_VALUES];
	/* With no governor and no cap; and with steps that do not vary. */
	bool has_power_control, has_variability;
	struct outcome without_power_control, without_variability;
};

struct scaling_point {
	uint32_t nr_tasks;
	double slowdown;
	struct sim_interval interval;
	/* So many tasks would meet delays that are too rare for the sample to have. */
	bool is_lower_bound;
};

/* Call study_free() also after a failure. */
int sim_experiment_prepare(struct sim_experiment *experiment, struct error *error);
void sim_experiment_free(struct sim_experiment *experiment);

/* The scenario's observer sees only the simulation that gives the outcome. */
int sim_experiment_run(struct sim_experiment *experiment, struct policy_result *result,
		       struct error *error);

/* What a profile's steps cost at growing sizes. Returns how many. */
size_t sim_experiment_scaling(struct sim_experiment *experiment, const struct profile *profile,
			      struct scaling_point points[MAX_SCALING_POINTS]);

#endif /* PERFVAR_SIM_ENGINE_EXPERIMENT_H */
