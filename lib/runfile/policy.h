/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A DVFS policy's settings, as users write them and as the manifest keeps them. */
#ifndef PERFVAR_RUNFILE_POLICY_H
#define PERFVAR_RUNFILE_POLICY_H

#include <jansson.h>

#include "base/error.h"
#include "governors/config.h"

/* These fail with -EINVAL, and name what would be right. */
int policy_choose(struct governor_config *config, const char *name, struct error *error);
int policy_set(struct governor_config *config, const char *assignment, struct error *error);

/* Whether @assignment's key is one that @policy has. */
bool policy_takes(const struct governor_policy *policy, const char *assignment);

/* Fills in the frequencies, and says which are @offered if the settings are impossible. */
int policy_resolve(struct governor_config *config, const struct governor_states *offered,
		   struct error *error);

/* Refuses what would be impossible on any CPU. */
int policy_check(const struct governor_config *config, struct error *error);

/* The chosen policy's tunables as text, less the frequencies that are left to the CPU. */
json_t *policy_tunables_to_json(const struct governor_config *config);

/* All of it as KEY=VALUE between spaces. Returns memory to free(), or null. */
char *policy_to_text(const struct governor_config *config);

json_t *policy_states_to_json(const struct governor_states *states);
void policy_states_from_json(struct governor_states *states, const json_t *list);

#endif /* PERFVAR_RUNFILE_POLICY_H */
