/* SPDX-License-Identifier: MIT */
/* The names of the regions of "perfvar run --mpi". */
#ifndef PERFVAR_FORMAT_MPI_REGIONS_H
#define PERFVAR_FORMAT_MPI_REGIONS_H

#define MPI_WAITING_PREFIX "in "
#define MPI_COMPUTING_PREFIX "after "

/* Barriers of all ranks, which a reader uses to align their clocks, and does not show. */
#define MPI_CLOCK_AT_START "(clocks at MPI_Init)"
#define MPI_CLOCK_AT_END "(clocks at MPI_Finalize)"

#endif /* PERFVAR_FORMAT_MPI_REGIONS_H */
