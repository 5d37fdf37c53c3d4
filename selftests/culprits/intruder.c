// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * intruder SCENARIO NAME PAUSE_MS BUSY_MS: disturbs other programs from outside, under the name
 * NAME, until its parent ends. The pauses vary around PAUSE_MS.
 */

#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "disturb.h"
#include "programs/scenario.h"

/* Without the right to SCHED_FIFO, this still gets its share of the CPU. */
static void repeat(void (*act)(long us))
{
	prctl(PR_SET_NAME, words[0]);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	for (;;) {
		usleep(number(1) * (500 + random() % 1000));
		act(number(2) * 1000);
	}
}

static void computes(void)
{
	repeat(burn_us);
}

static void start_child(long us)
{
	if (!fork()) {
		burn_us(us);
		_exit(0);
	}
	wait(NULL);
}

/* Each disturbance is a process of its own, as the jobs of cron are. */
static void forks(void)
{
	repeat(start_child);
}

static void answer(long us)
{
	char byte;

	if (read(STDIN_FILENO, &byte, 1) != 1)
		exit(0);
	usleep(us);
	require(write(STDOUT_FILENO, &byte, 1) == 1);
}

/* Answers each byte of its input, but only after BUSY_MS. */
static void answers(void)
{
	repeat(answer);
}

static void send_packets(long us)
{
	struct sockaddr_in address = { AF_INET, htons(9), { htonl(INADDR_LOOPBACK) } };
	uint64_t end_ns = perfvar_system_ns() + us * NS_PER_US;
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	while (perfvar_system_ns() < end_ns)
		sendto(fd, "", 1, 0, &address, sizeof(address));
	close(fd);
}

/* Sends packets over the loopback device. Run it in a network of its own. */
static void floods(void)
{
	repeat(send_packets);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "computes", computes },
		{ "forks", forks },
		{ "answers", answers },
		{ "floods", floods },
	};

	require(argc == 5);
	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
