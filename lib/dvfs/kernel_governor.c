// SPDX-License-Identifier: GPL-2.0-or-later
/* Selects the governor "perfvar" for a cpufreq policy, and writes its settings. */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "dvfs/kernel_governor.h"

#define GOVERNOR_FILE "scaling_governor"
#define NAME_SIZE 128

static int resolve(const struct cpufreq_group *group, struct governor_config *config,
		   struct error *error)
{
	struct governor_states offered;

	cpufreq_offered(group->number, UINT32_MAX, &offered);
	return policy_resolve(config, &offered, error);
}

int kernel_governor_check(const struct cpufreq_group *group, const struct governor_config *config,
			  struct error *error)
{
	struct governor_config copy = *config;
	char available[512];

	if (cpufreq_takes_no_governor(group->number))
		return error_set(
			error, -EOPNOTSUPP,
			"CPU %u's driver is in active mode and takes no governor; use perfvar run --governor, or see perfvar doctor",
			group->number);

	cpufreq_read(group->number, "scaling_available_governors", available, sizeof(available));
	if (!strstr(available, "perfvar"))
		return error_set(error, -ENOENT, "perfvar.ko is not loaded; see perfvar doctor");
	return resolve(group, &copy, error);
}

static int write_setting(uint32_t number, const char *folder, const char *name, const char *value)
{
	char file[NAME_SIZE];

	snprintf(file, sizeof(file), "perfvar/%s%s%s", folder, *folder ? "/" : "", name);
	return cpufreq_write(number, file, value);
}

/* A tunable may be invalid until another one has changed, so refused ones are tried again. */
static int write_tunables(uint32_t number, const struct governor_config *config,
			  struct error *error)
{
	json_t *left = policy_tunables_to_json(config), *value;
	const char *key;
	size_t before;
	void *next;
	int err = 0;

	do {
		before = json_object_size(left);
		json_object_foreach_safe(left, next, key, value)
			if (!write_setting(number, config->policy->name, key,
					   json_string_value(value)))
				json_object_del(left, key);
	} while (json_object_size(left) < before);

	if (before)
		err = error_set(error, -EINVAL, "the governor refuses %s; see sudo dmesg",
				json_object_iter_key(json_object_iter(left)));
	json_decref(left);
	return err;
}

static int configure(uint32_t number, const struct governor_config *config, struct error *error)
{
	char interval[32];

	snprintf(interval, sizeof(interval), "%" PRIu64, config->interval_ms);
	if (write_setting(number, "", "miss_event", config->miss_event))
		return error_set(error, -ENOENT, "CPU %u cannot count %s", number,
				 config->miss_event);
	if (write_tunables(number, config, error))
		return -EINVAL;
	if (write_setting(number, "", "interval_ms", interval) ||
	    write_setting(number, "", "policy", config->policy->name))
		return error_set(error, -EINVAL, "the governor refuses the policy; see sudo dmesg");
	return 0;
}

int kernel_governor_set(const struct cpufreq_group *group, const struct governor_config *config,
			struct error *error)
{
	char before[NAME_SIZE];
	int err;

	/* Only a change to another governor resets our governor's settings to their defaults. */
	cpufreq_read(group->number, GOVERNOR_FILE, before, sizeof(before));
	if (!strcmp(before, "perfvar"))
		cpufreq_write(group->number, GOVERNOR_FILE, "performance");

	err = cpufreq_write(group->number, GOVERNOR_FILE, "perfvar");
	if (err == -ENODEV)
		error_set(
			error, err,
			"CPU %u has no PMU that counts instructions, cycles and last-level misses",
			group->number);
	else if (err)
		error_set(error, err, "cannot choose the governor of CPU %u: %s%s", group->number,
			  strerror(-err), err == -EACCES ? "; it needs root" : "");
	else
		err = configure(group->number, config, error);

	if (err)
		cpufreq_write(group->number, GOVERNOR_FILE, before);
	return err;
}
