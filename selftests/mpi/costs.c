// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints the nanoseconds of four calls of MPI that return at once, in one rank: a collective, a
 * wait, a poll in a loop of polls, and a poll that succeeds.
 */

#include <mpi.h>
#include <stdio.h>

#define CALLS 200000

static void barrier(void)
{
	MPI_Barrier(MPI_COMM_SELF);
}

static void send_to_nobody(void)
{
	MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF);
}

static void probe(int source)
{
	int has_come;

	MPI_Iprobe(source, 0, MPI_COMM_SELF, &has_come, MPI_STATUS_IGNORE);
}

static void fail_to_probe(void)
{
	probe(0);
}

static void probe_nobody(void)
{
	probe(MPI_PROC_NULL);
}

static double cost_ns(void (*call)(void))
{
	double start = MPI_Wtime();

	for (int i = 0; i < CALLS; i++)
		call();
	return (MPI_Wtime() - start) * 1e9 / CALLS;
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	printf("%.1f ", cost_ns(barrier));
	printf("%.1f ", cost_ns(send_to_nobody));
	printf("%.1f ", cost_ns(fail_to_probe));
	printf("%.1f\n", cost_ns(probe_nobody));
	return MPI_Finalize();
}
