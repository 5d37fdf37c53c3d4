// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar governor set */

#include <stdio.h>
#include <stdlib.h>

#include "base/cpu_set.h"
#include "cli.h"
#include "dvfs/kernel_governor.h"
#include "governor.h"

enum {
	OPTION_POLICY = 256,
	OPTION_SET,
	OPTION_CPUS,
};

static void print_help(void)
{
	puts("usage: perfvar governor set POLICY [KEY=VALUE]... [--cpus LIST]\n\n"
	     "Makes \"perfvar\" the cpufreq governor, with that policy. What is not given gets its\n"
	     "default. It needs root. To stop it, write another name to scaling_governor.\n\n"
	     "      --cpus LIST      only these CPUs and those that share their frequency\n"
	     "      --policy POLICY  the same as the first word\n"
	     "      --set KEY=VALUE  the same as a later word\n");
	governor_print_tunables();
	puts("\nExample: sudo perfvar governor set trident window_size=10 --cpus 0-7");
}

static int set_groups(const struct governor_config *config, const struct cpu_set *cpus)
{
	struct cpufreq_groups list = { 0 };
	struct error error;
	int err = cpufreq_list(&list, cpus) ? error_no_memory(&error) : 0;

	if (!err && !list.groups.count)
		err = error_set(&error, -1,
				"no cpufreq driver manages these CPUs; see perfvar doctor");
	array_for_each(group, &list.groups)
		err = err ?: kernel_governor_check(group, config, &error);
	array_for_each(group, &list.groups)
		err = err ?: kernel_governor_set(group, config, &error);
	free(list.groups.items);

	if (err)
		cli_message("%s", error.text);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

int governor_set_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "policy", required_argument, NULL, OPTION_POLICY },
		{ "set", required_argument, NULL, OPTION_SET },
		{ "cpus", required_argument, NULL, OPTION_CPUS },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct assignments assignments = { 0 };
	struct governor_config config;
	const char *policy = NULL;
	struct cpu_set cpus, *mask = NULL;
	struct error error;
	int option;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			print_help();
			exit(EXIT_SUCCESS);
		}
		if (option == OPTION_POLICY)
			policy = optarg;
		if (option == OPTION_SET)
			assignments_add(&assignments, optarg);
		if (option == OPTION_CPUS && cpus_parse(&cpus, optarg))
			cli_wrong_usage("--cpus takes a list such as 0-3,8, not '%s'", optarg);
		if (option == OPTION_CPUS)
			mask = &cpus;
	}
	if (!policy && optind == argc)
		cli_wrong_usage("no policy given");

	governor_default_config(&config);
	governor_choose(&config, policy ?: argv[optind++]);
	while (optind < argc)
		assignments_add(&assignments, argv[optind++]);
	governor_assign(&config, &assignments);
	free(assignments.words.items);
	if (policy_check(&config, &error))
		cli_wrong_usage("%s", error.text);
	return set_groups(&config, mask);
}
