/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A DVFS policy's settings, as users write them and as the manifest keeps them. */
#ifndef PERFVAR_RUNFILE_POLICY_H
#define PERFVAR_RUNFILE_POLICY_H

#include <jansson.h>

#include "base/error.h"
#include "governors/config.h"

/* These fail with -EINVAL, and their message says what would be valid. */
int policy_choose(struct governor_config *config, const char *name, struct error *error);
int policy_set(struct governor_config *config, const char *assignment, struct error *error);

/* Returns whether @policy has a setting with the key of @assignment, which is KEY=VALUE. */
bool policy_takes(const struct governor_policy *policy, const char *assignment);

/* Fills in the frequencies from those @offered, and lists those in the error if that fails. */
int policy_resolve(struct governor_config *config, const struct governor_states *offered,
		   struct error *error);

/* Refuses what would be impossible on any CPU. */
int policy_check(const struct governor_config *config, struct error *error);

/* Returns the policy's tunables as texts by name, except frequencies that the CPU is to give. */
json_t *policy_tunables_to_json(const struct governor_config *config);

/* Returns all settings as KEY=VALUE between spaces, in memory to free(), or null. */
char *policy_to_text(const struct governor_config *config);

json_t *policy_states_to_json(const struct governor_states *states);
void policy_states_from_json(struct governor_states *states, const json_t *list);

#endif /* PERFVAR_RUNFILE_POLICY_H */
