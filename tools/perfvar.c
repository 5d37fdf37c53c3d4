// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the command and runs it. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "util/text.h"

#ifndef HAVE_LIBCSV
int report_main(int argc, char **argv)
{
	cli_message(
		"this build can only record, since libcsv was not found; copy the run folder to a full build, or install libcsv and build again");
	return EXIT_FAILURE;
}
#endif

#ifndef HAVE_LIBNL
int watch_main(int argc, char **argv)
{
	cli_message(
		"this build has no netlink, since libnl-genl-3 was not found; install it and build again");
	return EXIT_FAILURE;
}
#endif

static const struct command {
	const char *name;
	int (*main)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "doctor", doctor_main, "show what this machine can measure, and how to fix the rest" },
	{ "run", run_main, "record a command's regions, counters and energy" },
	{ "report", report_main, "summarise a recorded run" },
	{ "watch", watch_main, "show power, clocksource changes and CPU hotplug as they happen" },
};

static int print_help(FILE *out)
{
	fputs("usage: perfvar COMMAND [ARGUMENT]...\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-8s%s\n", commands[i].name, commands[i].summary);
	fputs("\nEach command has --help. perfvar --version gives the version.\n\n"
	      "Example: perfvar run -o first -- xz -k -T4 data && perfvar report first\n",
	      out);
	return out == stdout ? EXIT_SUCCESS : EXIT_USAGE;
}

/*
 * If a standard stream is closed, one of our files would get its number, and
 * then our messages. The stand-in fails every use, and closes on exec.
 */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH | O_CLOEXEC);
}

static int dispatch(int argc, char **argv)
{
	struct text_match match = { .wanted = argv[0] };

	if (!argc)
		return print_help(stderr);
	if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
		return print_help(stdout);
	if (!strcmp(argv[0], "--version")) {
		puts("perfvar " PERFVAR_VERSION);
		return EXIT_SUCCESS;
	}

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[0], commands[i].name)) {
			cli_set_command(commands[i].name);
			return commands[i].main(argc, argv);
		}
		text_match_offer(&match, commands[i].name);
	}
	cli_wrong_usage("unknown command '%s'; did you mean '%s'?", argv[0], match.nearest);
}

int main(int argc, char **argv)
{
	int status;

	fill_closed_streams();
	status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout)) {
		cli_message("cannot write to standard output: %s", strerror(errno));
		return EXIT_FAILURE;
	}
	return status;
}
