// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The subcommand perfvar campaign analyze, which writes a campaign's summary and prints its
 * verdicts.
 */

#include "campaign.h"
#include "campaign/summary.h"
#include "cli.h"

#define DEFAULT_FONT "Times New Roman"

enum {
	OPTION_ALLOW_PARTIAL = OPTION_WITHOUT_LETTER,
	OPTION_FONT,
	OPTION_JSON,
};

static const struct cli_option options[] = {
	{ OPTION_ALLOW_PARTIAL, "allow-partial", NULL,
	  "go on although some cells have failed or have not run" },
	{ OPTION_FONT, "font", "NAME", "the font of the figures (default: " DEFAULT_FONT ")" },
	{ OPTION_JSON, "json", NULL, "print the verdicts as JSON" },
	{ 0 },
};

static const struct cli_usage usage = {
	.synopsis = "perfvar campaign analyze DIR [--allow-partial] [--font NAME] [--json]",
	.description =
		"Writes tables and figures into DIR/summary and a report into DIR/REPORT.md, and\n"
		"prints whether the timers agree. DIR may also be one of TacVar's result trees.",
	.options = options,
	.example = "perfvar campaign analyze timers --font 'DejaVu Sans'",
};

int campaign_analyze_main(int argc, char **argv)
{
	struct summary_settings settings = { .font = DEFAULT_FONT, .show_progress = cli_progress };
	struct campaign_summary summary;
	bool as_json = false;
	struct error error;
	int key, err;

	while ((key = cli_next_option(argc, argv, &usage)) != -1) {
		if (key == OPTION_FONT)
			settings.font = optarg;
		settings.allows_partial |= key == OPTION_ALLOW_PARTIAL;
		as_json |= key == OPTION_JSON;
	}
	settings.folder = campaign_folder_argument(argc, argv);

	err = campaign_summary_make(&summary, &settings, &error);
	if (!err) {
		if (as_json)
			cli_print_json(campaign_summary_to_json(&summary));
		else
			campaign_summary_print(stdout, &summary);
		err = campaign_summary_write(&summary, &error);
	}
	campaign_summary_free(&summary);
	return campaign_exit_status(err, &error);
}
