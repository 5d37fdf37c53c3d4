// SPDX-License-Identifier: MIT
/* The workloads' communication, for a job of several MPI ranks. */

#include <mpi.h>

#include "workload.h"

const char *const ranks_consumer = "npb-mpi";
int ranks_own, ranks_count;

void ranks_begin(void)
{
	int provided;

	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &ranks_own);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks_count);
}

void ranks_end(void)
{
	MPI_Finalize();
}

void ranks_share(char *text, size_t size)
{
	MPI_Bcast(text, (int)size, MPI_CHAR, 0, MPI_COMM_WORLD);
}

double ranks_sum(double value)
{
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
	return value;
}

void ranks_exchange(double *rows, size_t nr_rows, size_t width)
{
	int above = ranks_own ? ranks_own - 1 : MPI_PROC_NULL;
	int below = ranks_own + 1 < ranks_count ? ranks_own + 1 : MPI_PROC_NULL;

	MPI_Sendrecv(rows + width, (int)width, MPI_DOUBLE, above, 0, rows + (nr_rows + 1) * width,
		     (int)width, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	MPI_Sendrecv(rows + nr_rows * width, (int)width, MPI_DOUBLE, below, 0, rows, (int)width,
		     MPI_DOUBLE, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
