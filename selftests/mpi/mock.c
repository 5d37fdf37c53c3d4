// SPDX-License-Identifier: GPL-2.0-or-later
/* The ranks meet in the shared file "barriers". A wrong handle aborts, as it does in a real MPI. */

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mock.h"

/* How many barriers each rank has reached. */
static _Atomic int *reached;
static int own;

static void check(struct communicator all)
{
	if (memcmp(&all, &WORLD, sizeof(all)) != 0)
		abort();
}

int MPI_Init(int *argc, char ***argv)
{
	int fd = open("barriers", O_RDWR | O_CREAT, 0600);

	if (fd < 0 || ftruncate(fd, 2 * sizeof(*reached)))
		abort();
	reached = mmap(NULL, 2 * sizeof(*reached), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	own = !strcmp(getenv("PMI_RANK") ?: "", "1");
	close(fd);
	return PMPI_Barrier(WORLD);
}

int MPI_Finalize(void)
{
	return 0;
}

int MPI_Comm_rank(struct communicator all, int *rank)
{
	check(all);
	*rank = own;
	return 0;
}

int PMPI_Barrier(struct communicator all)
{
	check(all);
	for (reached[own]++; reached[!own] < reached[own];)
		sched_yield();
	return 0;
}

int MPI_Barrier(struct communicator all)
{
	return PMPI_Barrier(all);
}

int MPI_Iprobe(int source, int tag, struct communicator all, int *has_come, void *status)
{
	check(all);
	*has_come = reached[source] > reached[own];
	return 0;
}

int PMPI_Comm_size(struct communicator all, int *size)
{
	check(all);
	*size = 2;
	return 0;
}

int PMPI_Initialized(int *is_initialised)
{
	*is_initialised = !!reached;
	return 0;
}

int PMPI_Abi_get_version(int *major, int *minor)
{
	*major = sizeof(WORLD) == sizeof(long) ? 1 : -1;
	*minor = 0;
	return 0;
}
