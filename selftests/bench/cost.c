// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * cost WINDOW_START_MS WINDOW_MS COMMAND...
 *
 * Runs COMMAND with its output discarded, and prints its elapsed time, its own CPU
 * time without its children's, the part of that inside the window (all in
 * microseconds), and its peak memory in KiB.
 */

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "programs/scenario.h"

int main(int argc, char **argv)
{
	uint64_t start_ns = read_clock(CLOCK_MONOTONIC), window_ns = 0, elapsed_ns, cpu_ns;
	struct rusage usage;
	clockid_t cpu_clock;
	siginfo_t ending;
	int status;
	pid_t pid;

	require(argc > 3);
	words = argv + 1;
	pid = fork();
	if (!pid) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(argv[3], argv + 3);
		abort();
	}
	require(!clock_getcpuclockid(pid, &cpu_clock));

	if (number(1)) {
		usleep(number(0) * 1000);
		window_ns = read_clock(cpu_clock);
		usleep(number(1) * 1000);
		window_ns = read_clock(cpu_clock) - window_ns;
	}

	/* A zombie's clock can still be read. */
	require(!waitid(P_PID, pid, &ending, WEXITED | WNOWAIT));
	elapsed_ns = read_clock(CLOCK_MONOTONIC) - start_ns;
	cpu_ns = read_clock(cpu_clock);
	require(wait4(pid, &status, 0, &usage) == pid);

	printf("%lu %lu %lu %ld\n", elapsed_ns / 1000, cpu_ns / 1000, window_ns / 1000,
	       usage.ru_maxrss);
	return status != 0;
}
