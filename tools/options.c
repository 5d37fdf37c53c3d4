// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a command's table of options into getopt's arguments and into help, and checks values. */

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "cli.h"
#include "runtime/core/timers.h"

#define MAX_OPTIONS 64
#define HELP_WIDTH 80
/* The text of an option whose names reach past this column starts on the next line. */
#define MAX_TEXT_COLUMN 26

struct option_list {
	const struct cli_option *items[MAX_OPTIONS];
	size_t count;
};

struct option_names {
	char text[HELP_WIDTH];
};

static const struct cli_option help_options[] = { { 'h', "help" }, { 0 } };

const struct cli_option cli_json_options[] = {
	{ OPTION_WITHOUT_LETTER, "json", NULL, "print the results as JSON" },
	{ 0 },
};

/* NOLINTNEXTLINE(misc-no-recursion): groups are constant tables, and none contains itself. */
static void list_options(struct option_list *list, const struct cli_option *table)
{
	for (; table && (table->key || table->group); table++) {
		assert(list->count < MAX_OPTIONS);
		if (table->group)
			list_options(list, table->group);
		else
			list->items[list->count++] = table;
	}
}

static bool has_letter(const struct cli_option *option)
{
	return option->key < OPTION_WITHOUT_LETTER;
}

/* Returns a text such as "  -o, --output DIR". */
static struct option_names names_of(const struct cli_option *option)
{
	const char *before_value = option->is_value_optional ? "[=" : option->value ? " " : "";
	struct option_names names;
	char letter[8] = "    ";

	if (has_letter(option))
		snprintf(letter, sizeof(letter), "-%c%s", option->key, option->name ? ", " : "");
	snprintf(names.text, sizeof(names.text), "  %s%s%s%s%s%s", letter, option->name ? "--" : "",
		 option->name ?: "", before_value, option->value ?: "",
		 option->is_value_optional ? "]" : "");
	return names;
}

static void print_option(const struct cli_option *option, size_t text_column)
{
	size_t column = printf("%s", names_of(option).text);

	for (const char *word = option->help; *word; word += strspn(word, " ")) {
		size_t length = strcspn(word, " ");
		bool is_first = word == option->help;

		if (is_first ? column + 2 > text_column : column + 1 + length > HELP_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("%*s%.*s", column < text_column ? (int)(text_column - column) : 1,
				 "", (int)length, word);
		word += length;
	}
	putchar('\n');
}

static void print_options(const struct cli_option *table)
{
	struct option_list list = { 0 };
	size_t text_column = 0;

	list_options(&list, table);
	for (size_t i = 0; i < list.count; i++) {
		size_t column = strlen(names_of(list.items[i]).text) + 2;

		if (list.items[i]->help)
			text_column = MAX(text_column, MIN(column, MAX_TEXT_COLUMN));
	}
	for (size_t i = 0; i < list.count; i++)
		if (list.items[i]->help)
			print_option(list.items[i], text_column);
	if (text_column)
		putchar('\n');
}

void cli_help(const struct cli_usage *usage)
{
	printf("usage: %s\n\n%s\n\n", usage->synopsis, usage->description);
	print_options(usage->options);
	if (usage->remarks)
		printf("%s\n\n", usage->remarks);
	if (usage->print_remarks)
		usage->print_remarks();
	printf("Example: %s\n", usage->example);
	exit(cli_finish(EXIT_SUCCESS));
}

/* Says why getopt has refused @word, which starts with two dashes. */
static _Noreturn void refuse_long_option(const char *word, const struct option *known)
{
	char *name = strndupa(word + 2, MIN(strcspn(word + 2, "="), HELP_WIDTH));
	struct text_match match = { .wanted = name };
	const char *abbreviated = NULL;

	/* getopt sets optopt only if it has recognised the option. */
	if (optopt)
		cli_wrong_usage("--%s takes no value", name);

	for (; known->name; known++) {
		text_match_offer(&match, known->name);
		if (!text_after(known->name, name))
			continue;
		if (abbreviated)
			cli_wrong_usage("--%s is ambiguous; did you mean --%s or --%s?", name,
					abbreviated, known->name);
		abbreviated = known->name;
	}
	cli_wrong_usage("unknown option --%s; did you mean --%s?", name, match.nearest);
}

int cli_next_option(int argc, char **argv, const struct cli_usage *usage)
{
	struct option names[MAX_OPTIONS + 1] = { 0 }, *name = names;
	const char *mode = usage->wraps_command ? "+:" : usage->keeps_order ? "-:" : ":";
	char letters[3 * MAX_OPTIONS + 3], *end = stpcpy(letters, mode);
	struct option_list list = { 0 };
	int key, start = optind;

	list_options(&list, usage->options);
	list_options(&list, help_options);
	for (size_t i = 0; i < list.count; i++) {
		const struct cli_option *option = list.items[i];
		int argument = option->is_value_optional ? optional_argument :
			       option->value		 ? required_argument :
							   no_argument;

		/* getopt's three constants are also the numbers of colons that it wants. */
		if (has_letter(option))
			end += sprintf(end, "%c%.*s", option->key, argument, "::");
		if (option->name)
			*name++ = (struct option){ option->name, argument, NULL, option->key };
	}

	key = getopt_long(argc, argv, letters, names, NULL);
	if (key == ':')
		cli_wrong_usage("%s needs a value", argv[optind - 1]);
	/* In the middle of a word with several letters, getopt has not yet moved optind on. */
	if (key == '?' && optind > start && text_after(argv[optind - 1], "--"))
		refuse_long_option(argv[optind - 1], names);
	if (key == '?')
		cli_wrong_usage("unknown option -%c", optopt);
	if (key == help_options->key)
		cli_help(usage);
	return key;
}

void cli_expect_no_arguments(int argc, char **argv)
{
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
}

bool cli_only_json(int argc, char **argv, const struct cli_usage *usage)
{
	bool as_json = false;

	while (cli_next_option(argc, argv, usage) != -1)
		as_json = true;
	cli_expect_no_arguments(argc, argv);
	return as_json;
}

uint64_t cli_number(const char *option, uint64_t min, uint64_t max)
{
	uint64_t value;

	if (text_to_u64(optarg, &value) || value < min || value > max)
		cli_wrong_usage("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
				option, min, max, optarg);
	return value;
}

double cli_real(const char *option, double min, double max)
{
	double value;

	if (text_to_real(optarg, &value) || value < min || value > max)
		cli_wrong_usage("%s takes a number from %g to %g, not '%s'", option, min, max,
				optarg);
	return value;
}

double cli_share(const char *option, double min, double max)
{
	bool is_percent = text_ends_with(optarg, "%");
	double value;

	if (text_to_real(strndupa(optarg, strlen(optarg) - is_percent), &value))
		value = -1;
	value /= is_percent ? 100 : 1;
	if (value < min || value > max)
		cli_wrong_usage("%s takes a share from %g to %g, such as 0.05 or 5%%, not '%s'",
				option, min, max, optarg);
	return value;
}

unsigned int cli_choose(const char *what, const char *word, const char *(*name)(unsigned int index))
{
	char names[1024] = "";

	for (unsigned int i = 0; name(i); i++) {
		if (!strcmp(word, name(i)))
			return i;
		snprintf(strchr(names, '\0'), sizeof(names) - strlen(names), "%s%s", i ? ", " : "",
			 name(i));
	}
	cli_wrong_usage("unknown %s '%s'; there are: %s", what, word, names);
}

unsigned int cli_timer(const char *word)
{
	unsigned int id = cli_choose("timer", word, perfvar_timer_name);
	const struct perfvar_timer *timer;

	/*
	 * Only the timers after "page" need instructions that a processor may lack. The others come
	 * from the kernel or from libraries, which a measured program may bring with it.
	 */
	if (id > PERFVAR_TIMER_ID_page && perfvar_timer_open_id(&timer, id))
		cli_wrong_usage("this processor has no timer %s; see perfvar timers", word);
	return id;
}

const char *cli_path(const char *option)
{
	if (!*optarg)
		cli_wrong_usage("%s needs the name of a folder or file", option);
	return optarg;
}
