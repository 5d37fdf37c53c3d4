// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses and checks a policy's settings, and converts them to text and to JSON. */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "runfile/policy.h"

#define KEY_SIZE 64

int policy_choose(struct governor_config *config, const char *name, struct error *error)
{
	const char *reason = governor_configure(config, "policy", name);

	return reason ? error_set(error, -EINVAL, "unknown policy '%.40s': %s", name, reason) : 0;
}

static int refuse_key(const struct governor_policy *policy, const char *key, struct error *error)
{
	char names[GOVERNOR_MAX_TUNABLES * KEY_SIZE];
	size_t length = 0;

	for (size_t i = 0; i < policy->nr_tunables; i++)
		length += snprintf(names + length, sizeof(names) - length, "%s, ",
				   policy->tunables[i].name);
	return error_set(error, -EINVAL,
			 "%s has no tunable '%s'; it has %sinterval_ms and miss_event",
			 policy->name, key, names);
}

static void copy_key(char key[KEY_SIZE], const char *assignment)
{
	snprintf(key, KEY_SIZE, "%.*s", (int)strcspn(assignment, "="), assignment);
}

bool policy_takes(const struct governor_policy *policy, const char *assignment)
{
	char key[KEY_SIZE];

	copy_key(key, assignment);
	return governor_find_tunable(policy, key) || !strcmp(key, "interval_ms") ||
	       !strcmp(key, "miss_event");
}

int policy_set(struct governor_config *config, const char *assignment, struct error *error)
{
	const char *equals = strchr(assignment, '='), *reason;
	char key[KEY_SIZE];

	copy_key(key, assignment);
	if (!equals)
		return error_set(error, -EINVAL, "'%.100s' is not KEY=VALUE", assignment);
	if (!policy_takes(config->policy, assignment))
		return refuse_key(config->policy, key, error);

	reason = governor_configure(config, key, equals + 1);
	return reason ? error_set(error, -EINVAL, "%.100s: %s", assignment, reason) : 0;
}

int policy_resolve(struct governor_config *config, const struct governor_states *offered,
		   struct error *error)
{
	const char *reason = governor_resolve(config->policy, &config->settings, offered);

	if (!reason)
		return 0;
	if (reason != governor_out_of_range)
		return error_set(error, -EINVAL, "%s: %s", config->policy->name, reason);
	return error_set(error, -EINVAL, "%s: %s, %" PRIu32 " to %" PRIu32 " kHz",
			 config->policy->name, reason, governor_slowest(offered),
			 governor_fastest(offered));
}

int policy_check(const struct governor_config *config, struct error *error)
{
	const struct governor_policy *policy = config->policy;
	struct governor_states any = { 2, { UINT32_MAX, 1 } };
	struct governor_config copy = *config;
	uint32_t khz;

	/* A CPU that has every frequency that is asked for. */
	for (size_t i = 0; i < policy->nr_tunables; i++)
		for (size_t j = 0;
		     (khz = governor_frequency_of(&copy.settings, &policy->tunables[i], j)); j++)
			governor_states_add(&any, khz);
	return policy_resolve(&copy, &any, error);
}

json_t *policy_tunables_to_json(const struct governor_config *config)
{
	json_t *tunables = json_object();
	char text[GOVERNOR_VALUE_SIZE];

	for (size_t i = 0; i < config->policy->nr_tunables; i++) {
		const struct governor_tunable *tunable = &config->policy->tunables[i];

		governor_format(&config->settings, tunable, text);
		if (tunable->fallback || governor_frequency_of(&config->settings, tunable, 0))
			json_put(tunables, tunable->name, json_string(text));
	}
	return tunables;
}

char *policy_to_text(const struct governor_config *config)
{
	json_t *tunables = policy_tunables_to_json(config), *value;
	char *text = NULL;
	const char *key;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	if (stream) {
		fprintf(stream, "policy=%s interval_ms=%" PRIu64 " miss_event=%s",
			config->policy->name, config->interval_ms, config->miss_event);
		json_object_foreach(tunables, key, value)
			fprintf(stream, " %s=%s", key, json_string_value(value));
		fclose(stream);
	}
	json_decref(tunables);
	return text;
}

json_t *policy_states_to_json(const struct governor_states *states)
{
	json_t *list = json_array();

	for (size_t i = 0; i < states->count; i++)
		json_array_append_new(list, json_integer(states->khz[i]));
	return list;
}

void policy_states_from_json(struct governor_states *states, const json_t *list)
{
	const json_t *khz;
	size_t i;

	states->count = 0;
	json_array_foreach(list, i, khz)
		if (json_integer_value(khz) > 0 && json_integer_value(khz) <= INT32_MAX)
			governor_states_add(states, json_integer_value(khz));
}
