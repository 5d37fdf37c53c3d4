// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A team of MPI ranks. No result of MPI is checked, since by default MPI ends the job on an error.
 */

#include <mpi.h>

#include "timers/team.h"

static void barrier(const struct team_member *member)
{
	MPI_Barrier(MPI_COMM_WORLD);
}

static void broadcast(const struct team_member *member, double *values, size_t count)
{
	MPI_Bcast(values, (int)count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

static void gather(const struct team_member *member, const double *mine, size_t count, double *all)
{
	MPI_Gather(mine, (int)count, MPI_DOUBLE, all, (int)count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

static bool any(const struct team_member *member, bool mine)
{
	int result = mine;

	MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
	return result;
}

int team_run_ranks(int nr_threads, team_work *work, void *data)
{
	static const struct team_operations operations = { barrier, broadcast, gather, any };
	struct team_member member = { .operations = &operations };
	int result;

	MPI_Init(NULL, NULL);
	MPI_Comm_rank(MPI_COMM_WORLD, &member.rank);
	MPI_Comm_size(MPI_COMM_WORLD, &member.size);
	result = work(&member, data);
	MPI_Finalize();
	return result;
}
