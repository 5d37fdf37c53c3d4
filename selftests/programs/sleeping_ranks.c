// SPDX-License-Identifier: GPL-2.0-or-later
/* Steps of 1 to 9 ms between barriers. They sleep, so that ranks need no CPU of their own. */

#include <mpi.h>
#include <perfvar.h>
#include <stdlib.h>
#include <unistd.h>

#define STEPS 400

int main(int argc, char **argv)
{
	unsigned short seed[3] = { 0 };
	int rank, size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	seed[2] = 1000 * size + 77 * rank;

	for (int i = 0; i < STEPS; i++) {
		perfvar_begin(perfvar_region("sleep"));
		usleep(1000 + nrand48(seed) % 8000);
		perfvar_end(perfvar_region("sleep"));
		MPI_Barrier(MPI_COMM_WORLD);
	}
	return MPI_Finalize();
}
