// SPDX-License-Identifier: GPL-2.0-or-later

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "util/text.h"

#define MESSAGE_SIZE 2048

static char program[32] = "perfvar";

static int print_menu(const struct cli_menu *menu, FILE *out)
{
	fprintf(out, "usage: %s COMMAND [ARGUMENT]...\n\n", program);
	for (size_t i = 0; i < menu->count; i++)
		fprintf(out, "  %-10s%s\n", menu->commands[i].name, menu->commands[i].summary);
	fprintf(out, "\n%s", menu->advice);
	return out == stdout ? EXIT_SUCCESS : EXIT_USAGE;
}

int cli_dispatch(const struct cli_menu *menu, int argc, char **argv)
{
	struct text_match match = { .wanted = argv[0] };
	size_t length = strlen(program);

	if (!argc)
		return print_menu(menu, stderr);
	if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
		return print_menu(menu, stdout);

	for (size_t i = 0; i < menu->count; i++) {
		if (!strcmp(argv[0], menu->commands[i].name)) {
			snprintf(program + length, sizeof(program) - length, " %s", argv[0]);
			return menu->commands[i].main(argc, argv);
		}
		text_match_offer(&match, menu->commands[i].name);
	}
	cli_wrong_usage("unknown command '%s'; did you mean '%s'?", argv[0], match.nearest);
}

/* Messages quote names and files, which must not reach a terminal raw. */
static __printf(1, 0) void print_message(const char *format, va_list arguments)
{
	char text[MESSAGE_SIZE], escaped[TEXT_ESCAPED_SIZE(MESSAGE_SIZE)];

	vsnprintf(text, sizeof(text), format, arguments);
	fprintf(stderr, "%s: %s\n", program, text_escape(escaped, text));
}

void cli_message(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message(format, arguments);
	va_end(arguments);
}

void cli_warn(const char *message)
{
	cli_message("%s", message);
}

void cli_wrong_usage(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message(format, arguments);
	va_end(arguments);
	fprintf(stderr, "See '%s --help'.\n", program);
	exit(EXIT_USAGE);
}

int cli_next_option(int argc, char **argv, const char *letters, const struct option *options)
{
	int option = getopt_long(argc, argv, letters, options, NULL);
	const char *word = argv[optind - 1];
	struct text_match match = { .wanted = text_after(word, "--") };

	if (option == ':')
		cli_wrong_usage("%s needs a value", word);
	if (option != '?')
		return option;
	if (!match.wanted)
		cli_wrong_usage("unknown option -%c", optopt);

	for (; options->name; options++)
		text_match_offer(&match, options->name);
	cli_wrong_usage("unknown option %s; did you mean --%s?", word, match.nearest);
}

uint64_t cli_number(const char *option, uint64_t min, uint64_t max)
{
	uint64_t value;

	if (text_to_u64(optarg, &value) || value < min || value > max)
		cli_wrong_usage("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
				option, min, max, optarg);
	return value;
}

void *cli_need(void *memory)
{
	if (!memory) {
		cli_message("out of memory");
		exit(EXIT_FAILURE);
	}
	return memory;
}

void cli_print_json(json_t *json)
{
	json_dumpf(cli_need(json), stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
	putchar('\n');
	json_decref(json);
}
