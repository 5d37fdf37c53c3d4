// SPDX-License-Identifier: GPL-2.0-or-later
/* Five steps on the mock MPI, in each of which rank 0 polls for rank 1 after a third of the time. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mock.h"

int main(void)
{
	int rank;

	MPI_Init(NULL, NULL);
	if (MPI_Send_c || dlsym(RTLD_DEFAULT, "MPI_Send_c")) {
		fputs("MPI_Send_c() seems to exist\n", stderr);
		return EXIT_FAILURE;
	}

	MPI_Comm_rank(WORLD, &rank);
	for (int step = 0; step < 5; step++) {
		usleep(rank ? 30000 : 10000);
		for (int has_come = rank; !has_come;)
			MPI_Iprobe(1, 0, WORLD, &has_come, NULL);
		MPI_Barrier(WORLD);
	}
	return MPI_Finalize();
}
