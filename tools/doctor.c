// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar doctor */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli.h"
#include "checks/doctor.h"
#include "platform/machine.h"

#define OPTION_JSON 256

static const char help[] =
	"usage: perfvar doctor [--json]\n\n"
	"Tries each source as the present user. Every line says what works, or gives\n"
	"the command that fixes it. Nothing is changed.\n\n"
	"      --json  print the same as JSON\n\n"
	"Example: perfvar doctor\n";

static const char *const health_names[] = {
	[HEALTH_OK] = "ok",
	[HEALTH_LIMITED] = "limited",
	[HEALTH_MISSING] = "missing",
};

static void print_line(const char *name, const struct checkup *checkup)
{
	printf("%-21s%-9s%s%s%s\n", name, health_names[checkup->health], checkup->detail,
	       *checkup->fix ? "; fix: " : "", checkup->fix);
}

static json_t *to_json(const char *name, const struct checkup *checkup)
{
	return json_pack("{s:s, s:s, s:o, s:o}", "name", name, "status",
			 health_names[checkup->health], "detail", json_text(checkup->detail), "fix",
			 json_text(*checkup->fix ? checkup->fix : NULL));
}

int doctor_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	bool as_json = false;
	json_t *checks;
	int option;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		as_json = true;
	}
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);

	checks = as_json ? cli_need(json_array()) : NULL;
	for (size_t i = 0; i < doctor_nr_checks; i++) {
		struct checkup checkup = { 0 };

		doctor_checks[i].examine(&checkup);
		if (as_json)
			json_array_append_new(checks, to_json(doctor_checks[i].name, &checkup));
		else
			print_line(doctor_checks[i].name, &checkup);
	}

	if (as_json)
		cli_print_json(json_pack("{s:b, s:o}", "simulated", machine_is_simulated(),
					 "checks", checks));
	else if (machine_is_simulated())
		puts("The PMU, RAPL and cpufreq above are simulated by perfvar_fakehw.ko.");
	return EXIT_SUCCESS;
}
