// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads cpufreq's files in sysfs, with those of the module's governor, and lays them out. */

#include <stdlib.h>

#include "base/json.h"
#include "governors/config.h"
#include "platform/cpufreq.h"
#include "platform/machine.h"
#include "tuning/status.h"

/* Returns the content of @file in the folder of cpufreq's policy @number, or JSON's null. */
static json_t *read_text(uint32_t number, const char *file)
{
	char text[GOVERNOR_VALUE_SIZE];

	return json_text(cpufreq_read(number, file, text, sizeof(text)) ? NULL : text);
}

static json_t *read_number(uint32_t number, const char *file)
{
	uint32_t value = cpufreq_read_khz(number, file);

	return json_u64_if(value, value);
}

static json_t *read_tunables(uint32_t number, const struct governor_policy *policy)
{
	json_t *tunables = policy ? json_object() : json_null();
	char file[128];

	for (size_t i = 0; policy && i < policy->nr_tunables; i++) {
		snprintf(file, sizeof(file), "perfvar/%s/%s", policy->name,
			 policy->tunables[i].name);
		json_put(tunables, policy->tunables[i].name, read_text(number, file));
	}
	return tunables;
}

static json_t *read_group(const struct cpufreq_group *group)
{
	json_t *row = json_object();
	uint32_t number = group->number;
	char cpus[256];

	cpus_format(&group->cpus, cpus, sizeof(cpus));
	json_put(row, "cpus", json_string(cpus));
	json_put(row, "driver", read_text(number, "scaling_driver"));
	json_put(row, "governor", read_text(number, "scaling_governor"));
	json_put(row, "freq_khz", read_number(number, "scaling_cur_freq"));
	json_put(row, "min_khz", read_number(number, "scaling_min_freq"));
	json_put(row, "max_khz", read_number(number, "scaling_max_freq"));
	json_put(row, "policy", read_text(number, "perfvar/policy"));
	json_put(row, "interval_ms", read_number(number, "perfvar/interval_ms"));
	json_put(row, "miss_event", read_text(number, "perfvar/miss_event"));
	json_put(row, "tunables",
		 read_tunables(number, governor_find_policy(json_get_text(row, "policy", ""))));
	return row;
}

json_t *tuning_status_read(void)
{
	struct cpufreq_groups list = { 0 };
	json_t *rows = cpufreq_list(&list, NULL) ? NULL : json_array();

	array_for_each(group, &list.groups)
		json_array_append_new(rows, read_group(group));
	free(list.groups.items);
	return json_pack("{s:b, s:o}", "simulated", machine_is_simulated(), "groups", rows);
}

static json_int_t number_in(const json_t *row, const char *key)
{
	return json_integer_value(json_object_get(row, key));
}

static void print_group(const json_t *row, FILE *out)
{
	json_t *tunables = json_object_get(row, "tunables"), *value;
	const char *key;

	fprintf(out, "CPU %s: %lld kHz (%lld to %lld), driver %s, governor %s\n",
		json_get_text(row, "cpus", "?"), number_in(row, "freq_khz"),
		number_in(row, "min_khz"), number_in(row, "max_khz"),
		json_get_text(row, "driver", "?"), json_get_text(row, "governor", "?"));
	if (!json_is_object(tunables))
		return;

	fprintf(out, "  %s interval_ms=%lld miss_event=%s", json_get_text(row, "policy", "?"),
		number_in(row, "interval_ms"), json_get_text(row, "miss_event", "?"));
	json_object_foreach(tunables, key, value)
		fprintf(out, " %s=%s", key, json_string_value(value) ?: "?");
	fputc('\n', out);
}

void tuning_status_print(const json_t *status, FILE *out)
{
	const json_t *rows = json_object_get(status, "groups"), *row;
	size_t i;

	json_array_foreach(rows, i, row)
		print_group(row, out);
	if (!json_array_size(rows))
		fputs("No cpufreq driver manages any CPU; see perfvar doctor.\n", out);
	else if (json_is_true(json_object_get(status, "simulated")))
		fputs("These CPUs' frequencies are simulated by perfvar_fakehw.ko.\n", out);
}
