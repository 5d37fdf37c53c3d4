/* SPDX-License-Identifier: MIT */
/* The names of the regions of "perfvar run --mpi". */
#ifndef PERFVAR_RUNFILE_MPI_REGIONS_H
#define PERFVAR_RUNFILE_MPI_REGIONS_H

#define MPI_WAITING_PREFIX "in "
#define MPI_COMPUTING_PREFIX "after "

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
