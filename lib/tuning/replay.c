// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes a recorded run's tunables, and writes a replay's decisions as CSV and as JSON. */

#include <string.h>

#include "base/json.h"
#include "runfile/policy.h"
#include "tuning/replay.h"

void replay_take_recorded_tunables(struct governor_config *config, const struct trace *trace)
{
	json_t *tunables = json_object_get(trace->recorded, "tunables"), *value;
	const char *key;

	if (strcmp(json_get_text(trace->recorded, "policy", ""), config->policy->name) != 0)
		return;
	json_object_foreach(tunables, key, value)
		if (governor_find_tunable(config->policy, key))
			governor_configure(config, key, json_string_value(value) ?: "");
}

void replay_print_csv(const struct trace *trace, FILE *out)
{
	bool has_ranks = trace->groups.items->rank != RUN_UNKNOWN;
	bool has_cpus = trace->groups.items->cpu != RUN_UNKNOWN;

	fprintf(out, "%s%sinterval,freq_khz\n", has_ranks ? "rank," : "", has_cpus ? "cpu," : "");
	array_for_each(group, &trace->groups) {
		for (size_t i = 0; i < group->intervals.count; i++) {
			if (has_ranks)
				fprintf(out, "%d,", group->rank);
			if (has_cpus)
				fprintf(out, "%d,", group->cpu);
			fprintf(out, "%zu,%u\n", i + 1, group->intervals.items[i].next_khz);
		}
	}
}

json_t *replay_to_json(const struct trace *trace, const struct governor_config *config)
{
	json_t *groups = json_array();

	array_for_each(group, &trace->groups) {
		json_t *decisions = json_array();

		array_for_each(interval, &group->intervals)
			json_array_append_new(decisions, json_integer(interval->next_khz));
		json_array_append_new(
			groups, json_pack("{s:o, s:o, s:o}", "rank",
					  json_u64_if(group->rank != RUN_UNKNOWN, group->rank),
					  "cpu", json_u64_if(group->cpu != RUN_UNKNOWN, group->cpu),
					  "freq_khz", decisions));
	}
	return json_pack("{s:s, s:o, s:b, s:o}", "policy", config->policy->name, "tunables",
			 policy_tunables_to_json(config), "open_loop", true, "groups", groups);
}
