/* SPDX-License-Identifier: MIT */
/* The names of the regions of "perfvar run --mpi". */
#ifndef PERFVAR_RUNFILE_MPI_REGIONS_H
#define PERFVAR_RUNFILE_MPI_REGIONS_H

#include <string.h>

/*
 * "in MPI_X at SITE" is the time in a call of MPI, or in a loop of polls that starts there. Only
 * MPI_Init and the collectives also have "after MPI_X at SITE", which is the computing from there to
 * the thread's next collective. Any waits on the way lie within that call, but are not part of its
 * length.
 */
#define MPI_WAITING_PREFIX "in "
#define MPI_COMPUTING_PREFIX "after "

/*
 * This member of the manifest's "rows" is true if those waits were recorded. The first release
 * timed only blocking collectives, and counted all other waiting as computing.
 */
#define MPI_WAITS_KEY "mpi_waits"

enum mpi_region_kind {
	MPI_REGION_NONE,
	MPI_REGION_WAITING,
	MPI_REGION_COMPUTING,
};

static inline enum mpi_region_kind mpi_region_kind(const char *name)
{
	static const char waiting[] = MPI_WAITING_PREFIX "MPI_";
	static const char computing[] = MPI_COMPUTING_PREFIX "MPI_";

	if (!strncmp(name, waiting, strlen(waiting)))
		return MPI_REGION_WAITING;
	return strncmp(name, computing, strlen(computing)) ? MPI_REGION_NONE : MPI_REGION_COMPUTING;
}

/* Barriers of all ranks, which a reader uses to align their clocks, and does not show. */
#define MPI_CLOCK_AT_START "(clocks at MPI_Init)"
#define MPI_CLOCK_AT_END "(clocks at MPI_Finalize)"

/*
 * A rank of several names one of these, and makes no call of it, if its recorder is not one of a
 * job. The second says that other nodes may have ranks too.
 */
#define MPI_UNRANKED "(ranks under one recorder)"
#define MPI_UNRANKED_REMOTE MPI_UNRANKED " and elsewhere"

/*
 * The recorder of a rank sets this to "RANK:PATH". The ranks use the files PATH and PATH.verdict
 * to agree on whether all of them are recorded.
 */
#define MPI_ROLL_VARIABLE "PERFVAR_MPI_ROLL"
#define MPI_ROLL_FILE "mpi-roll"
#define MPI_VERDICT_SUFFIX ".verdict"

#endif /* PERFVAR_RUNFILE_MPI_REGIONS_H */
