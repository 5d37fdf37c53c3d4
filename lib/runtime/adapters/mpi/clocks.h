/* SPDX-License-Identifier: MIT */
/*
 * Aligns the ranks' clocks. No rank leaves a barrier before the last has entered it, so timed
 * barriers bound the offsets between the clocks. The barriers would hang a job in which any rank
 * does not take part, so the ranks first agree on whether all do. They agree through the run
 * folder, without MPI messages.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MPI_CLOCKS_H
#define PERFVAR_RUNTIME_ADAPTERS_MPI_CLOCKS_H

/* Call the first before MPI_Init, and the second after it. @init is the wrapped function. */
void mpi_clocks_join_roll(void);
void mpi_clocks_start(const void *init);

/* Call this before MPI_Finalize. */
void mpi_clocks_end(void);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MPI_CLOCKS_H */
