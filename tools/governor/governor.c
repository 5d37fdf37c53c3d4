// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdio.h>
#include <stdlib.h>

#include "cli.h"
#include "dvfs/freq_cap.h"
#include "governor.h"

#define HELP_WIDTH 78

static const struct cli_command commands[] = {
	{ "status", governor_status_main, "show each CPU's driver, governor and settings" },
	{ "set", governor_set_main, "run a policy as the cpufreq governor" },
	{ "restore", governor_restore_main, "undo the limits that a killed job has left" },
	{ "replay", governor_replay_main, "show what a policy would decide on a recorded trace" },
	{ "sweep", governor_sweep_main,
	  "measure a command at each frequency and under each policy" },
};

void assignments_add(struct assignments *assignments, const char *word)
{
	*(const char **)cli_need(array_push(&assignments->words)) = word;
}

void governor_choose(struct governor_config *config, const char *name)
{
	struct error error;

	if (policy_choose(config, name, &error))
		cli_wrong_usage("%s", error.text);
}

void governor_assign(struct governor_config *config, const struct assignments *assignments)
{
	struct error error;

	array_for_each(word, &assignments->words)
		if (policy_set(config, *word, &error))
			cli_wrong_usage("%s", error.text);
}

void governor_print_tunables(void)
{
	puts("Policies, and their tunables with the defaults. Frequencies are in kHz.");
	for (size_t i = 0; i < GOVERNOR_NR_POLICIES; i++) {
		const struct governor_policy *policy = governor_policies[i];
		int column = printf("  %-8s", policy->name);

		for (size_t j = 0; j < policy->nr_tunables; j++) {
			const char *name = policy->tunables[j].name;
			const char *fallback = policy->tunables[j].fallback ?: "";

			if (column + strlen(name) + strlen(fallback) + 2 > HELP_WIDTH)
				column = printf("\n  %-8s", "") - 1;
			column += printf(" %s%s%s", name, *fallback ? "=" : "", fallback);
		}
		putchar('\n');
	}
	printf("  %-8s interval_ms=%d miss_event=auto\n", "all", GOVERNOR_DEFAULT_INTERVAL_MS);
}

int governor_restore_main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, { 0 } };

	if (cli_next_option_old(argc, argv, ":h", options) == 'h') {
		puts("usage: perfvar governor restore\n\n"
		     "Undoes the frequency limits that are left if a job without the module is killed\n"
		     "together with its guardian. Those of running jobs stay. As root it does so for\n"
		     "every user.\n\n"
		     "Example: perfvar governor restore, in a batch system's epilog");
		return EXIT_SUCCESS;
	}
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
	return limits_restore_all(cli_warn) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int governor_main(int argc, char **argv)
{
	static const struct cli_menu menu = {
		commands, ARRAY_SIZE(commands),
		"Each has --help. For one job, use perfvar run --governor.\n\n"
		"Example: sudo perfvar governor set budget slowdown=3\n"
	};

	return cli_dispatch(&menu, argc - 1, argv + 1);
}
