// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar governor set, which runs a policy as the cpufreq governor. */

#include <stdlib.h>

#include "cli.h"
#include "governor.h"
#include "platform/cpufreq.h"
#include "tuning/apply.h"

enum {
	OPTION_CPUS = OPTION_WITHOUT_LETTER,
};

static const struct cli_option options[] = {
	{ OPTION_CPUS, "cpus", "LIST",
	  "change only these CPUs, such as 0-3,8, and those that share their frequency" },
	{ .group = governor_policy_options },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar governor set POLICY [KEY=VALUE]... [--cpus LIST]",
	.description =
		"Makes \"perfvar\" the cpufreq governor, with that policy. A tunable that is not\n"
		"given gets its default. The policy and its tunables may also be given as\n"
		"options. This needs root and the module. To stop the policy, write the name of\n"
		"another governor to scaling_governor in sysfs.",
	.options = options,
	.print_remarks = governor_print_remarks,
	.example = "sudo perfvar governor set trident window_size=10 --cpus 0-7",
};

int governor_set_main(int argc, char **argv)
{
	struct governor_options shared = { 0 };
	struct cpu_set cpus, *chosen = NULL;
	struct governor_config config;
	struct error error;
	int key;

	while ((key = cli_next_option(argc, argv, &usage)) != -1) {
		if (key != OPTION_CPUS)
			governor_take_option(&shared, key);
		else if (cpus_parse(&cpus, optarg))
			cli_wrong_usage("--cpus takes a list such as 0-3,8, not '%s'", optarg);
		else
			chosen = &cpus;
	}
	if (!shared.policy && optind == argc)
		cli_wrong_usage("no policy given");

	governor_default_config(&config);
	governor_choose(&config, shared.policy ?: argv[optind++]);
	while (optind < argc)
		assignments_add(&shared.assignments, argv[optind++]);
	governor_assign(&config, &shared.assignments);
	free(shared.assignments.words.items);
	if (policy_check(&config, &error))
		cli_wrong_usage("%s", error.text);

	return tuning_apply(&config, chosen, &error) ? cli_fail(&error) : EXIT_SUCCESS;
}
