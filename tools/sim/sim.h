/* SPDX-License-Identifier: GPL-2.0-or-later */
/* perfvar sim */
#ifndef PERFVAR_TOOLS_SIM_SIM_H
#define PERFVAR_TOOLS_SIM_SIM_H

#include "sim/engine/experiment.h"
#include "sim/formats/results.h"

#define SIM_MAX_POLICIES 16

struct sim_request {
	const char *workload, *config, *layout, *folder;
	const struct sim_policy *policies[SIM_MAX_POLICIES];
	size_t nr_policies;
	enum placement_strategy placement;
	uint32_t nr_sockets;
	bool packs, ignores_requests, as_json;

	/* Without --profile there is one, of the defaults. */
	struct profile profiles[PROFILE_MAX];
	size_t nr_profiles;
	struct profile_defaults defaults;
	/* Its policy is null if there is none. */
	struct governor_config governor;
	double idle_w, cap_w;
	uint32_t seed, nr_repeats;
};

/* All that the summaries tell. */
struct sim_summary {
	struct sim_experiment *experiment;
	struct policy_result results[SIM_MAX_POLICIES];
	size_t nr_policies;
	struct sim_scaling {
		struct scaling_point points[MAX_SCALING_POINTS];
		size_t count;
	} scalings[PROFILE_MAX];
};

/* These end the program if they refuse. */
void sim_parse_options(struct sim_request *request, int argc, char **argv);
void sim_parse_old_options(struct sim_request *request, int argc, char **argv);

json_t *sim_policy_to_json(const struct sim_summary *summary, size_t index);
json_t *sim_to_json(const struct sim_summary *summary);
void sim_print_text(const struct sim_summary *summary);

int sim_run_main(int argc, char **argv);

#endif /* PERFVAR_TOOLS_SIM_SIM_H */
