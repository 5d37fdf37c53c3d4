// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar governor replay */

#include <stdio.h>
#include <stdlib.h>

#include "analysis/replay/input.h"
#include "base/json.h"
#include "cli.h"
#include "governor.h"

enum {
	OPTION_POLICY = 256,
	OPTION_SET,
	OPTION_JSON,
};

static void print_help(void)
{
	puts("usage: perfvar governor replay --policy NAME [--set KEY=VALUE]... [--json] TRACE\n\n"
	     "Prints as CSV the frequency that the policy chooses after each interval. TRACE is a\n"
	     "run folder, or a CSV file (- for standard input) with the columns instructions and\n"
	     "llc_misses; budget also needs duration_ns, cycles and freq_khz. Frequencies\n"
	     "default to the recorded run's; for a CSV file, give them.\n\n"
	     "Replay is open-loop: the trace does not respond to the decisions.\n");
	governor_print_tunables();
	puts("\nExample: perfvar governor replay --policy naive --set threshold=0.02 first");
}

/* With the run's own policy, its tunables are the defaults. */
static void take_recorded_tunables(struct governor_config *config, json_t *recorded)
{
	json_t *tunables = json_object_get(recorded, "tunables"), *value;
	const char *key;

	if (strcmp(json_get_text(recorded, "policy", ""), config->policy->name) != 0)
		return;
	json_object_foreach(tunables, key, value)
		if (governor_find_tunable(config->policy, key))
			governor_configure(config, key, json_string_value(value) ?: "");
}

static void print_csv(const struct trace *trace)
{
	bool has_ranks = trace->groups.items->rank != RUN_UNKNOWN;
	bool has_cpus = trace->groups.items->cpu != RUN_UNKNOWN;

	printf("%s%sinterval,freq_khz\n", has_ranks ? "rank," : "", has_cpus ? "cpu," : "");
	array_for_each(group, &trace->groups) {
		for (size_t i = 0; i < group->intervals.count; i++) {
			if (has_ranks)
				printf("%d,", group->rank);
			if (has_cpus)
				printf("%d,", group->cpu);
			printf("%zu,%u\n", i + 1, group->intervals.items[i].next_khz);
		}
	}
}

static void print_json(const struct trace *trace, const struct governor_config *config)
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
	cli_print_json(json_pack("{s:s, s:o, s:b, s:o}", "policy", config->policy->name, "tunables",
				 policy_tunables_to_json(config), "open_loop", true, "groups",
				 groups));
}

static int replay(const char *path, struct governor_config *config,
		  const struct assignments *assignments, bool as_json)
{
	struct trace trace = { 0 };
	struct error error;

	if (trace_load(&trace, path, config->policy, &error)) {
		cli_message("%s", error.text);
		trace_free(&trace);
		return EXIT_FAILURE;
	}
	take_recorded_tunables(config, trace.recorded);
	governor_assign(config, assignments);
	if (trace_replay(&trace, config, &error))
		cli_wrong_usage("%s", error.text);

	cli_warn_of_notes(trace.damage);
	cli_message("this is open-loop: the trace does not respond to the decisions");
	if (as_json)
		print_json(&trace, config);
	else
		print_csv(&trace);
	trace_free(&trace);
	return EXIT_SUCCESS;
}

int governor_replay_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "policy", required_argument, NULL, OPTION_POLICY },
		{ "set", required_argument, NULL, OPTION_SET },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct assignments assignments = { 0 };
	struct governor_config config;
	const char *policy = NULL;
	bool as_json = false;
	int option, status;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			print_help();
			exit(EXIT_SUCCESS);
		}
		if (option == OPTION_POLICY)
			policy = optarg;
		if (option == OPTION_SET)
			assignments_add(&assignments, optarg);
		as_json |= option == OPTION_JSON;
	}
	if (!policy)
		cli_wrong_usage("no --policy given");
	if (argc - optind != 1)
		cli_wrong_usage("give one run folder or CSV file");

	governor_default_config(&config);
	governor_choose(&config, policy);
	/* Once before the trace, so that a slip is refused at once. */
	governor_assign(&config, &assignments);
	status = replay(argv[optind], &config, &assignments, as_json);
	free(assignments.words.items);
	return status;
}
