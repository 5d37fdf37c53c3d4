// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar watch, which shows the module's events as they happen. */

#include <errno.h>
#include <stdlib.h>

#include "cli.h"
#include "watch/watch.h"

#define DEFAULT_INTERVAL_MS 1000

enum {
	OPTION_JSON = OPTION_WITHOUT_LETTER,
};

struct request {
	uint32_t interval_ms;
	uint64_t count;
	bool as_json;
};

static const struct cli_option options[] = {
	{ 'i', "interval", "MS",
	  "milliseconds between two samples of the power "
	  "(default: " OPTION_TEXT(DEFAULT_INTERVAL_MS) ")" },
	{ 'n', "count", "N", "stop after N events" },
	{ OPTION_JSON, "json", NULL, "print each event as a JSON object on one line" },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar watch [OPTION]...",
	.description =
		"Prints a line for each event that perfvar.ko announces: a change of clocksource,\n"
		"a CPU that goes offline or online, and a policy's change of frequency. If you\n"
		"have the module's energy right, it also prints the power at regular intervals.",
	.options = options,
	.example = "perfvar watch -i 200 -n 10",
};

static void parse_options(struct request *request, int argc, char **argv)
{
	int key;

	while ((key = cli_next_option(argc, argv, &usage)) != -1) {
		if (key == 'i')
			request->interval_ms = cli_number("-i", PERFVAR_MIN_PERIOD_MS,
							  PERFVAR_MAX_PERIOD_MS);
		else if (key == 'n')
			request->count = cli_number("-n", 1, INT64_MAX);
		else if (key == OPTION_JSON)
			request->as_json = true;
	}
	cli_expect_no_arguments(argc, argv);
}

static int show_events(struct watch *watch, const struct request *request)
{
	int err = watch_request_power(watch, request->interval_ms);

	if (err == -EDQUOT)
		cli_message("no power: you already have %d subscriptions, which is the limit; "
			    "stop another perfvar watch to free one",
			    PERFVAR_MAX_SUBSCRIPTIONS);
	else if (err)
		cli_message("no power: %s; see perfvar doctor", module_strerror(err));

	err = watch_start(watch);
	if (err)
		return err;
	cli_message("watching; Ctrl-C stops");
	return watch_print_events(watch, request->count, request->as_json, stdout);
}

int watch_main(int argc, char **argv)
{
	struct request request = { .interval_ms = DEFAULT_INTERVAL_MS, .count = UINT64_MAX };
	struct watch watch;
	int err;

	parse_options(&request, argc, argv);
	err = watch_open(&watch);
	if (!err) {
		err = show_events(&watch, &request);
		watch_close(&watch);
	}
	if (err)
		cli_message("%s; see perfvar doctor",
			    err == -ENOENT ? "perfvar.ko is not loaded" : module_strerror(err));
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
