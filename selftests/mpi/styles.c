// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * styles STYLE: an MPI program of two ranks that knows nothing of perfvar. In each step rank 1
 * computes three times as long as rank 0, and then they meet in one style of communication.
 */

#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/macros.h"

#define STEPS 10
#define UNIT_S 4e-3
#define SLICE_S 20e-6
#define ALL MPI_COMM_WORLD

static int rank, partner, sent, received;
static MPI_Request requests[2];
static MPI_Status statuses[2];

static void poll_in_vain(void)
{
	int has_come;

	MPI_Iprobe(partner, 1, ALL, &has_come, statuses);
}

/* A step makes up for any delay in the last one, so that the sum is right on a busy machine too. */
static void compute(bool polls)
{
	static double owed_s;
	double now = MPI_Wtime(), end = now + owed_s + (rank ? 3 * UNIT_S : UNIT_S);
	double polled = now;

	while (now < end) {
		if (polls && now - polled > SLICE_S) {
			poll_in_vain();
			polled = MPI_Wtime();
		}
		now = MPI_Wtime();
	}
	owed_s = end - now;
}

static void post(void)
{
	MPI_Irecv(&received, 1, MPI_INT, partner, 0, ALL, &requests[0]);
	MPI_Isend(&sent, 1, MPI_INT, partner, 0, ALL, &requests[1]);
}

static void swap(void)
{
	MPI_Sendrecv(&sent, 1, MPI_INT, partner, 0, &received, 1, MPI_INT, partner, 0, ALL,
		     statuses);
}

/* The ranks make different calls, from different sites. */
static void by_recv(void)
{
	if (rank) {
		MPI_Send(&sent, 1, MPI_INT, partner, 0, ALL);
		received = sent;
	} else {
		MPI_Recv(&received, 1, MPI_INT, partner, 0, ALL, statuses);
	}
}

static void by_waitall(void)
{
	post();
	MPI_Waitall(2, requests, statuses);
}

static void by_iallreduce(void)
{
	MPI_Iallreduce(&sent, &received, 1, MPI_INT, MPI_MAX, ALL, requests);
	MPI_Wait(requests, statuses);
}

static void by_fence(void)
{
	static MPI_Win window = MPI_WIN_NULL;
	int *memory;

	if (window == MPI_WIN_NULL)
		MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, ALL, &memory, &window);
	MPI_Win_fence(0, window);
	received = sent;
	if (sent == STEPS)
		MPI_Win_free(&window);
}

static void by_testall(void)
{
	post();
	for (int is_done = 0; !is_done;)
		MPI_Testall(2, requests, &is_done, statuses);
}

/* This goes on testing the send after it has finished. */
static void test_both(int (*pause)(void))
{
	int is_received = 0, is_sent = 0;

	post();
	while (!is_received || !is_sent) {
		if (pause && is_sent)
			pause();
		MPI_Test(&requests[0], &is_received, statuses);
		MPI_Test(&requests[1], &is_sent, statuses);
	}
}

static void by_test(void)
{
	test_both(NULL);
}

static void by_yielding(void)
{
	test_both(sched_yield);
}

static int nap(void)
{
	return usleep(100);
}

static void by_sleeping(void)
{
	test_both(nap);
}

static void by_iprobe(void)
{
	MPI_Send(&sent, 1, MPI_INT, partner, 0, ALL);
	for (int has_come = 0; !has_come;)
		MPI_Iprobe(partner, 0, ALL, &has_come, statuses);
	MPI_Recv(&received, 1, MPI_INT, partner, 0, ALL, statuses);
}

static void work_and_poll(void)
{
	compute(true);
}

/* Each rank polls for a while, gives up, and computes before it polls again. */
static void give_up_and_work(void)
{
	for (double end = MPI_Wtime() + UNIT_S; MPI_Wtime() < end;)
		poll_in_vain();
	compute(false);
	poll_in_vain();
}

static void *listen_for_end(void *unused)
{
	int nothing;

	MPI_Recv(&nothing, 1, MPI_INT, rank, 2, ALL, MPI_STATUS_IGNORE);
	return NULL;
}

/* Another thread waits in MPI for most steps, which takes nothing from this one's computing. */
static void work_beside_thread(void)
{
	static pthread_t thread;

	if (sent == 1 && pthread_create(&thread, NULL, listen_for_end, NULL))
		exit(EXIT_FAILURE);
	if (sent == STEPS - 1)
		MPI_Send(&sent, 1, MPI_INT, rank, 2, ALL);
	if (sent == STEPS)
		pthread_join(thread, NULL);
	compute(false);
}

#if MPI_VERSION >= 4
static void by_large_count(void)
{
	MPI_Sendrecv_c(&sent, 1, MPI_INT, partner, 0, &received, 1, MPI_INT, partner, 0, ALL,
		       statuses);
}
#endif

static const struct style {
	const char *name;
	void (*meet)(void);
	/* This replaces the plain computing, unless it is null. */
	void (*work)(void);
} styles[] = {
	{ "sendrecv", swap },
	{ "recv", by_recv },
	{ "waitall", by_waitall },
	{ "iallreduce", by_iallreduce },
	{ "fence", by_fence },
	{ "test", by_test },
	{ "testall", by_testall },
	{ "yield", by_yielding },
	{ "sleep", by_sleeping },
	{ "iprobe", by_iprobe },
	{ "overlap", swap, work_and_poll },
	{ "timeout", swap, give_up_and_work },
	{ "thread", swap, work_beside_thread },
#if MPI_VERSION >= 4
	{ "large", by_large_count },
#endif
};

static const struct style *find_style(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(styles); i++)
		if (!strcmp(name, styles[i].name))
			return &styles[i];
	fputs("usage: styles STYLE\n", stderr);
	exit(2);
}

int main(int argc, char **argv)
{
	const struct style *style = find_style(argv[1]);
	int level = style->work == work_beside_thread ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;

	MPI_Init_thread(&argc, &argv, level, &level);
	MPI_Comm_rank(ALL, &rank);
	partner = !rank;
	for (sent = 1; sent <= STEPS; sent++) {
		if (style->work)
			style->work();
		else
			compute(false);
		style->meet();
		if (received != sent)
			return EXIT_FAILURE;
	}
	return MPI_Finalize();
}
