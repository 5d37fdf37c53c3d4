// SPDX-License-Identifier: MIT
/* The workloads' communication without MPI, where the only rank has nobody to talk to. */

#include "workload.h"

const char *const ranks_consumer = "npb-omp";
int ranks_own, ranks_count = 1;

void ranks_begin(void)
{
}

void ranks_end(void)
{
}

void ranks_share(char *text, size_t size)
{
}

double ranks_sum(double value)
{
	return value;
}

void ranks_exchange(double *rows, size_t nr_rows, size_t width)
{
}
