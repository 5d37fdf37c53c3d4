/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What all commands share: messages, options and exit statuses. */
#ifndef PERFVAR_TOOLS_CLI_H
#define PERFVAR_TOOLS_CLI_H

#include <getopt.h>
#include <jansson.h>
#include <stdint.h>

#include "util/macros.h"

#define EXIT_USAGE 2

/* Each gets its own name as argv[0]. */
int run_main(int argc, char **argv);
int report_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int watch_main(int argc, char **argv);
int governor_main(int argc, char **argv);

struct cli_command {
	const char *name;
	int (*main)(int argc, char **argv);
	const char *summary;
};

struct cli_menu {
	const struct cli_command *commands;
	size_t count;
	/* Ends the help. */
	const char *advice;
};

/* Runs the command in argv[0], and names it in every later message. */
int cli_dispatch(const struct cli_menu *menu, int argc, char **argv);

void cli_message(const char *format, ...) __printf(1, 2);
void cli_warn(const char *message);
_Noreturn void cli_wrong_usage(const char *format, ...) __printf(1, 2);

/* getopt_long(), except that a wrong option ends the program. @letters starts with "+:" or ":". */
int cli_next_option(int argc, char **argv, const char *letters, const struct option *options);

/* The present option's value. Ends the program unless it is a number in the range. */
uint64_t cli_number(const char *option, uint64_t min, uint64_t max);

/* Returns the result of an allocation, or ends the program if it is null. */
void *cli_need(void *memory);

/* Prints and releases @json. */
void cli_print_json(json_t *json);

#endif /* PERFVAR_TOOLS_CLI_H */
