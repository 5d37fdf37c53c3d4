/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A command describes its options once, in a table that gives both its parsing and its help. */
#ifndef PERFVAR_TOOLS_OPTIONS_H
#define PERFVAR_TOOLS_OPTIONS_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

/* The key of an argument that is no option, for a command with @keeps_order. */
#define OPTION_ARGUMENT 1
/* Options that have no letter take their keys from here on. */
#define OPTION_WITHOUT_LETTER 256
/* Options that several commands share take their keys from here on. */
#define OPTION_SHARED 512

/* Makes the value of a macro part of a help text. */
#define OPTION_TEXT(macro) OPTION_TEXT_OF(macro)
#define OPTION_TEXT_OF(value) #value

/* A table of options ends with an entry of zeros. Every command also has -h and --help. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give the members in order. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables rely on this order. */
struct cli_option {
	/* What cli_next_option() returns. A key below OPTION_WITHOUT_LETTER is also the letter. */
	int key;
	/* The long name without its dashes, or null if there is only a letter. */
	const char *name;
	/* The value's name in the help, such as "DIR", or null if the option takes no value. */
	const char *value;
	/* One paragraph, which the help breaks into lines. Null leaves the option unlisted. */
	const char *help;
	/* The value may be left out. If it is given, it follows an equals sign. */
	bool is_value_optional;
	/* An entry with only this member stands for another table, which commands share. */
	const struct cli_option *group;
};

/*
 * The help prints the members in this order, and the texts as they are. The synopsis, the
 * description and the example are required.
 */
struct cli_usage {
	/* What follows "usage: ", with the command's name. */
	const char *synopsis;
	const char *description;
	const struct cli_option *options;
	const char *remarks;
	/* Prints further remarks that are not constant, and a blank line after them. */
	void (*print_remarks)(void);
	/* What follows "Example: ". */
	const char *example;
	/* The first argument that is no option starts another command, and ends the options. */
	bool wraps_command;
	/*
	 * Arguments that are no options are returned in their place, as OPTION_ARGUMENT with the
	 * text in optarg. Only the arguments after "--" are then left at optind.
	 */
	bool keeps_order;
};

/*
 * Returns the key of the next option, with its value in optarg, or -1 after the last option, with
 * optind at the first other argument. A wrong option and --help both end the program.
 */
int cli_next_option(int argc, char **argv, const struct cli_usage *usage);

/* Prints the help and ends the program. */
_Noreturn void cli_help(const struct cli_usage *usage);

/* Ends the program if any argument is left at optind. */
void cli_expect_no_arguments(int argc, char **argv);

/* The table of a command whose only option is --json. Its key is OPTION_WITHOUT_LETTER. */
extern const struct cli_option cli_json_options[];

/* Parses a command with cli_json_options and no other arguments. Returns whether it has --json. */
bool cli_only_json(int argc, char **argv, const struct cli_usage *usage);

/*
 * These functions convert optarg, and end the program if it is not a number from @min to @max.
 * Their message names @option. A share may also be given in percent.
 */
uint64_t cli_number(const char *option, uint64_t min, uint64_t max);
double cli_real(const char *option, double min, double max);
double cli_share(const char *option, double min, double max);

/* Returns optarg as the name of a file or folder, and ends the program if it is empty. */
const char *cli_path(const char *option);

/* Returns the index of @word among the names, which end with a null, or ends the program. */
unsigned int cli_choose(const char *what, const char *word,
			const char *(*name)(unsigned int index));

/* Returns the id of the timer named @word, and ends the program unless this processor has it. */
unsigned int cli_timer(const char *word);

#endif /* PERFVAR_TOOLS_OPTIONS_H */
