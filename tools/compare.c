// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar compare */

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json.h"
#include "cli.h"
#include "report/sections/compare.h"
#include "run/repeat.h"

#define EXIT_SLOWER 3
#define EXIT_UNDECIDED 4
#define DEFAULT_REPEATS 10
#define DEFAULT_TOLERANCE 0.02

enum {
	OPTION_JSON = 256,
	OPTION_HTML,
	OPTION_FIGURES,
	OPTION_TOLERANCE,
	OPTION_FAIL_ABOVE,
	OPTION_RUN,
	OPTION_REPEAT,
};

struct compare_request {
	/* Folders, or with @nr_runs commands. */
	const char *sides[2];
	uint64_t nr_runs;
	const char *folder, *html, *figures;
	/* For perfvar run, up to a null. */
	char **run_options;
	double tolerance, limit;
	bool as_json;
};

struct turn {
	const struct compare_request *request;
	int side;
};

static const char help[] =
	"usage: perfvar compare [OPTION]... A B\n"
	"       perfvar compare [OPTION]... --run 'COMMAND A' 'COMMAND B' [-- RUN OPTION...]\n\n"
	"Gives the change from A to B in time, each region's median and sum, counters and\n"
	"energy. Each is a run folder, or a set from perfvar run --repeat. With --run it\n"
	"records two shell commands in turns, which is best on a noisy machine.\n\n"
	"      --repeat N         runs of each command (default: 10); implies --run\n"
	"  -o, --output DIR       for those runs (default: a new one, which it names)\n"
	"      --tolerance SHARE  what counts as the same (default: 2%)\n"
	"      --fail-above SHARE exit with 3 if the time, or a region's median or sum, is\n"
	"                         slower by more; and with 4 if that is neither shown nor\n"
	"                         ruled out for a median, or without regions for the time\n"
	"      --json             print the result as JSON\n"
	"      --html FILE        also write a page with figures\n"
	"      --figures DIR      save those as PNG, SVG, PDF and EPS\n\n"
	"Example: perfvar compare --run ./solver.old ./solver --fail-above 5%\n";

static void parse_options(struct compare_request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "html", required_argument, NULL, OPTION_HTML },
		{ "figures", required_argument, NULL, OPTION_FIGURES },
		{ "tolerance", required_argument, NULL, OPTION_TOLERANCE },
		{ "fail-above", required_argument, NULL, OPTION_FAIL_ABOVE },
		{ "run", no_argument, NULL, OPTION_RUN },
		{ "repeat", required_argument, NULL, OPTION_REPEAT },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	size_t nr_sides = 0;
	int option;

	/* The minus keeps the words in order, so that those after -- can be told apart. */
	while ((option = cli_next_option_old(argc, argv, "-:o:h", options)) != -1) {
		if (option == 1 && nr_sides++ < 2)
			request->sides[nr_sides - 1] = optarg;
		else if (option == 'h')
			cli_help_old(help);
		else if (option == 'o')
			request->folder = cli_path("-o");
		else if (option == OPTION_HTML)
			request->html = cli_path("--html");
		else if (option == OPTION_FIGURES)
			request->figures = cli_path("--figures");
		else if (option == OPTION_TOLERANCE)
			request->tolerance = cli_share("--tolerance", 0, 0.99);
		else if (option == OPTION_FAIL_ABOVE)
			request->limit = cli_share("--fail-above", 0,
						   strchr(optarg, '%') ? 100 : 0.99);
		else if (option == OPTION_REPEAT)
			request->nr_runs = cli_number("--repeat", 1, REPEAT_MAX);
		else if (option == OPTION_RUN)
			request->nr_runs = request->nr_runs ?: DEFAULT_REPEATS;
		request->as_json |= option == OPTION_JSON;
	}
	while (nr_sides < 2 && optind < argc)
		request->sides[nr_sides++] = argv[optind++];
	request->run_options = argv + optind;
	if (nr_sides != 2)
		cli_wrong_usage(
			"give two run folders or sets, or with --run two commands, each in quotes");
	if (!request->nr_runs && (request->folder || optind < argc))
		cli_wrong_usage("-o and options after -- need --run");
}

/* Each run gets the same input, and our output stays the result. */
static int record_turn(const char *folder, void *data)
{
	const struct turn *turn = data;
	const char *const last[] = { "-o", folder, "--",
				     "sh", "-c",   turn->request->sides[turn->side],
				     NULL };
	DECLARE_ARRAY(const char *, words) = { 0 };
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC), status;

	dup2(nothing, STDIN_FILENO);
	dup2(nothing, STDOUT_FILENO);
	*(const char **)cli_need(array_push(&words)) = "run";
	for (char **option = turn->request->run_options; *option; option++)
		*(const char **)cli_need(array_push(&words)) = *option;
	memcpy(cli_need(array_extend(&words, ARRAY_SIZE(last))), last, sizeof(last));
	optind = 0;
	status = run_main((int)words.count - 1, (char **)words.items);
	free(words.items);
	return status;
}

static bool record_turns(struct compare_request *request, char sets[2][PATH_MAX + 2])
{
	char folder[PATH_MAX];

	repeat_claim(folder, request->folder, "compare");
	for (int side = 0; side < 2; side++)
		snprintf(sets[side], sizeof(*sets), "%s/%c", folder, 'a' + side);
	/* The order is A B B A, so that neither always follows the other. */
	for (uint64_t i = 0; i < 2 * request->nr_runs; i++) {
		struct turn turn = { request, (int)((i + 1) / 2 % 2) };
		int status;

		cli_progress("run %" PRIu64 " of %" PRIu64, i + 1, 2 * request->nr_runs);
		status = repeat_once(sets[turn.side], i / 2 + 1, record_turn, &turn);
		cli_progress(NULL);
		if (status) {
			cli_message("'%s' has failed, with %s %d", request->sides[turn.side],
				    WIFEXITED(status) ? "exit status" : "signal",
				    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
			return false;
		}
	}
	if (!request->folder)
		cli_message("the runs are in %s and %s", sets[0], sets[1]);
	request->sides[0] = sets[0];
	request->sides[1] = sets[1];
	return true;
}

static const char *const gate_names[] = { "passed", "undecided", "failed" };

static void explain_gate(enum gate gate, const struct compared *row, double limit)
{
	const char *part = row && row->sides[0]->kind == QUANTITY_SUM ? "the sum of " : "";

	if (row && gate == GATE_FAILED)
		cli_message("%s%s is %.1f%% slower, which is above the limit of %g%%", part,
			    row->sides[0]->name, 100 * row->change.estimate, 100 * limit);
	else if (row)
		cli_message(
			"%s may be up to %.1f%% slower, which is above the limit of %g%%; record more runs",
			row->sides[0]->name, 100 * row->change.high, 100 * limit);
	else if (gate == GATE_UNDECIDED)
		cli_message(
			"some runs have failed or are incomplete, so a slowdown cannot be ruled out");
}

/* With @json it prints nothing on standard output. */
static int apply_gate(const struct comparison *comparison, double limit, json_t *json)
{
	const char *judged = comparison_has_regions(comparison) ?
				     "the total time, and each region's median and sum" :
				     "the total time";
	const struct compared *row;
	enum gate gate = comparison_gate(comparison, limit, &row);

	json_put(json, "gate",
		 json_pack("{s:f, s:s, s:o, s:s}", "limit", limit, "result", gate_names[gate],
			   "name", json_text(row ? row->sides[0]->name : NULL), "judged", judged));
	if (!json)
		printf("The gate of %g%% judged %s: %s.\n", 100 * limit, judged, gate_names[gate]);
	fflush(stdout);
	explain_gate(gate, row, limit);
	return gate == GATE_FAILED    ? EXIT_SLOWER :
	       gate == GATE_UNDECIDED ? EXIT_UNDECIDED :
					EXIT_SUCCESS;
}

static int present(const struct comparison *comparison, const struct compare_request *request)
{
	json_t *json = request->as_json ? compare_to_json(comparison) : NULL;
	int status = EXIT_SUCCESS;

	cli_warn_of_notes(comparison->warnings);
	if (!request->as_json)
		compare_print_text(comparison);
	fflush(stdout);
	json_put(json, "gate", json_null());
	if (!isnan(request->limit))
		status = apply_gate(comparison, request->limit, json);
	if (request->as_json)
		cli_print_json(json);
	return status;
}

int compare_main(int argc, char **argv)
{
	struct compare_request request = { .tolerance = DEFAULT_TOLERANCE, .limit = NAN };
	struct comparison comparison;
	char sets[2][PATH_MAX + 2];
	int status = EXIT_FAILURE, err;
	struct error error;

	parse_options(&request, argc, argv);
	if (request.nr_runs && !record_turns(&request, sets))
		return EXIT_FAILURE;

	err = comparison_make(&comparison, request.sides[0], request.sides[1], request.tolerance,
			      &error);
	if (!err)
		status = present(&comparison, &request);
	if (!err && (request.html || request.figures))
		err = compare_write_html(&comparison, request.html, request.figures, &error);
	if (err)
		cli_message("%s", error.text);
	comparison_free(&comparison);
	return err ? EXIT_FAILURE : status;
}
