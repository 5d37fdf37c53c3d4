/* SPDX-License-Identifier: MIT */
/*
 * No rank leaves a barrier before the last has come, so timed barriers bound the offsets of the
 * ranks' clocks. They would hang a job in which any rank does not take part. So the ranks first
 * agree, through the run folder and with no message, on whether all of them do.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_CLOCKS_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_CLOCKS_H

/* Call these before and after MPI_Init, which the code at @caller has called. */
void mpi_clocks_enrol(void);
void mpi_clocks_start(const void *caller);

/* Call this before MPI_Finalize. */
void mpi_clocks_end(void);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_CLOCKS_H */
