// SPDX-License-Identifier: GPL-2.0-or-later
/* Stands in for lat_proc with "fork", and for a program that times itself with "plain". */

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lmbench_timing.h"

static void fork_and_exit(unsigned long iterations, void *cookie)
{
	while (iterations--) {
		if (!fork())
			exit(EXIT_SUCCESS);
		wait(NULL);
	}
}

int main(int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], "fork"))
		benchmp(NULL, fork_and_exit, NULL, 0, 2, 0, 0, NULL);
	if (argc > 1 && !strcmp(argv[1], "plain")) {
		get_enough(0);
		start(NULL);
		usleep(10000);
		stop(NULL, NULL);
	}
	return 0;
}
