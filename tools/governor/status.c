// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar governor status */

#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli.h"
#include "governor.h"
#include "platform/cpufreq.h"
#include "platform/machine.h"

static const char help[] =
	"usage: perfvar governor status [--json]\n\n"
	"Shows, for each group of CPUs with one frequency, the driver, the governor and the\n"
	"frequency, and under the governor \"perfvar\" its policy and tunables.\n\n"
	"      --json  print the same as JSON\n\n"
	"Example: perfvar governor status\n";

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

static json_t *describe(const struct cpufreq_group *group)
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

static json_int_t number_in(const json_t *row, const char *key)
{
	return json_integer_value(json_object_get(row, key));
}

static void print_row(json_t *row)
{
	json_t *tunables = json_object_get(row, "tunables"), *value;
	const char *key;

	printf("CPU %s: %lld kHz (%lld to %lld), driver %s, governor %s\n",
	       json_get_text(row, "cpus", "?"), number_in(row, "freq_khz"),
	       number_in(row, "min_khz"), number_in(row, "max_khz"),
	       json_get_text(row, "driver", "?"), json_get_text(row, "governor", "?"));
	if (!json_is_object(tunables))
		return;

	printf("  %s interval_ms=%lld miss_event=%s", json_get_text(row, "policy", "?"),
	       number_in(row, "interval_ms"), json_get_text(row, "miss_event", "?"));
	json_object_foreach(tunables, key, value)
		printf(" %s=%s", key, json_string_value(value) ?: "?");
	putchar('\n');
}

int governor_status_main(int argc, char **argv)
{
	bool as_json = cli_only_json_old(argc, argv, help);
	struct cpufreq_groups list = { 0 };
	json_t *rows, *row;
	size_t i;

	rows = cli_need(cpufreq_list(&list, NULL) ? NULL : json_array());
	array_for_each(group, &list.groups)
		json_array_append_new(rows, describe(group));
	free(list.groups.items);

	if (as_json) {
		cli_print_json(json_pack("{s:b, s:o}", "simulated", machine_is_simulated(),
					 "groups", rows));
		return EXIT_SUCCESS;
	}
	json_array_foreach(rows, i, row)
		print_row(row);
	if (!json_array_size(rows))
		puts("No cpufreq driver manages any CPU; see perfvar doctor.");
	else if (machine_is_simulated())
		puts("These CPUs' frequencies are simulated by perfvar_fakehw.ko.");
	json_decref(rows);
	return EXIT_SUCCESS;
}
