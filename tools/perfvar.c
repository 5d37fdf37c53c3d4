// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the command and runs it. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "governor.h"

#ifndef HAVE_LIBCSV
int report_main(int argc, char **argv)
{
	cli_message(
		"this build can only record, since libcsv was not found; copy the run folder to a full build, or install libcsv and build again");
	return EXIT_FAILURE;
}

int governor_replay_main(int argc, char **argv)
{
	return report_main(argc, argv);
}

int governor_sweep_main(int argc, char **argv)
{
	return report_main(argc, argv);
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

static const struct cli_command commands[] = {
	{ "doctor", doctor_main, "show what this machine can measure, and how to fix the rest" },
	{ "run", run_main, "record a command's regions, counters and energy" },
	{ "report", report_main, "summarise a recorded run" },
	{ "governor", governor_main, "control CPU frequency, and replay or compare policies" },
	{ "watch", watch_main, "show power, and changes of frequency, clocksource and CPUs" },
};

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
	static const struct cli_menu menu = {
		commands, ARRAY_SIZE(commands),
		"Each command has --help. perfvar --version gives the version.\n\n"
		"Example: perfvar run -o first -- xz -k -T4 data && perfvar report first\n"
	};

	if (argc && !strcmp(argv[0], "--version")) {
		puts("perfvar " PERFVAR_VERSION);
		return EXIT_SUCCESS;
	}
	return cli_dispatch(&menu, argc, argv);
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
