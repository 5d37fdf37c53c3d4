// SPDX-License-Identifier: GPL-2.0-or-later
/* The command perfvar functions, which lists what perfvar run --function could time. */

#include <stdlib.h>

#include "cli.h"
#include "functions/listing.h"
#include "functions/suggestions.h"
#include "platform/executable.h"
#include "record/sources/adapters/preload.h"
#include "symbols/object_file.h"

static const struct cli_usage usage = {
	.synopsis = "perfvar functions [--json] PROGRAM [PATTERN]",
	.description =
		"Lists the functions of PROGRAM and its libraries that match PATTERN, and says\n"
		"which of them perfvar run --function cannot time. PROGRAM is not run. It may also\n"
		"be a library, such as one that a program loads later.",
	.options = cli_json_options,
	.remarks =
		"PATTERN is a glob on a function's name without its parameters. @OBJECT after it\n"
		"restricts it to one library, or to the program itself.",
	.example = "perfvar functions lmp '*::Neighbor::*'",
};

static int show(const struct listing *listing, const struct pattern *pattern, bool as_json)
{
	size_t nr_refused = 0;
	struct error advice;

	if (as_json)
		cli_print_json(listing_to_json(listing));
	else
		listing_print(listing, stdout);

	if (!listing->functions.count) {
		suggestions_make(pattern, &listing->objects,
				 listing->is_program_stripped ? *listing->objects.paths.items :
								NULL,
				 &advice);
		cli_message("no function matches '%s'; %s", pattern->text, advice.text);
		return EXIT_FAILURE;
	}
	array_for_each(function, &listing->functions)
		nr_refused += !!function->refusal;
	fflush(stdout);
	if (!as_json)
		cli_message("%zu of %zu can be timed", listing->functions.count - nr_refused,
			    listing->functions.count);
	return EXIT_SUCCESS;
}

int functions_main(int argc, char **argv)
{
	struct notes *warnings = cli_need(notes_new());
	struct patterns patterns = { 0 };
	const char *program;
	struct listing listing;
	char path[PATH_MAX];
	bool as_json = false;
	struct error error;
	int status;

	while (cli_next_option(argc, argv, &usage) != -1)
		as_json = true;
	if (optind == argc)
		cli_wrong_usage("no program is named");
	program = argv[optind++];
	if (patterns_add(&patterns, optind < argc ? argv[optind++] : "*", false, &error))
		cli_wrong_usage("%s", error.text);
	cli_expect_no_arguments(argc, argv);

	if (executable_find(path, program))
		program = path;
	object_file_stay_offline();
	if (!executable_is_library(program))
		preload_check_program(program, warnings);
	if (notes_count(warnings)) {
		cli_tell_notes(warnings);
		status = EXIT_FAILURE;
	} else {
		status = listing_make(&listing, program, &patterns, warnings, &error) ?
				 cli_fail(&error) :
				 0;
		cli_warn_of_notes(warnings);
		status = status ?: show(&listing, patterns.list.items, as_json);
		listing_free(&listing);
	}
	patterns_free(&patterns);
	notes_free(warnings);
	return status;
}
