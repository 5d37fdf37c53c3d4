/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tunables that a replay starts from, and the layout of its decisions. */
#ifndef PERFVAR_TUNING_REPLAY_H
#define PERFVAR_TUNING_REPLAY_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/replay/input.h"

/* If @trace was recorded under the policy of @config, copies the recorded tunables to @config. */
void replay_take_recorded_tunables(struct governor_config *config, const struct trace *trace);

/* These two functions give the decisions that trace_replay() has made. */
void replay_print_csv(const struct trace *trace, FILE *out);
json_t *replay_to_json(const struct trace *trace, const struct governor_config *config);

#endif /* PERFVAR_TUNING_REPLAY_H */
