/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What all commands share: messages, options and exit statuses. */
#ifndef PERFVAR_TOOLS_CLI_H
#define PERFVAR_TOOLS_CLI_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/macros.h"
#include "base/notes.h"
#include "commands.h"
#include "options.h"

#define EXIT_USAGE 2
#define CLI_MAX_INTERVAL_MS (24UL * 60 * 60 * 1000)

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

/* For a program that is one command. */
void cli_set_name(const char *name);

/* Returns @status, unless the output could not be written. */
int cli_finish(int status);

/* The shell's status for a command whose exec failed with @err. */
int cli_status_of_failed_exec(int err);

/* Returns the command's exit status, or dies of the signal that it died of. */
int cli_end_as_command(int wait_status);

_Noreturn void cli_help_old(const char *text);

/* For a command with no other arguments: returns whether it has --json. */
bool cli_only_json_old(int argc, char **argv, const char *help);

/* One line on a terminal, which the next replaces and null removes. */
void cli_progress(const char *format, ...) __printf(1, 2);

void cli_message(const char *format, ...) __printf(1, 2);
void cli_warn(const char *message);

/* Prints the text of @error as a message, and returns EXIT_FAILURE. */
int cli_fail(const struct error *error);
void cli_warn_of_notes(const struct notes *notes);
_Noreturn void cli_wrong_usage(const char *format, ...) __printf(1, 2);

/* getopt_long(), except that a wrong option ends the program. @letters starts with "+:" or ":". */
int cli_next_option_old(int argc, char **argv, const char *letters, const struct option *options);

/* Returns the result of an allocation, or ends the program if it is null. */
void *cli_need(void *memory);

/* Prints and releases @json. */
void cli_print_json(json_t *json);

#endif /* PERFVAR_TOOLS_CLI_H */
