/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A mock MPI for two ranks, with just enough for mock_program.c. It has the standard ABI if
 * STANDARD_ABI is defined, and otherwise one of its own, in which a handle is two words wide.
 */
#ifndef PERFVAR_SELFTESTS_MPI_MOCK_H
#define PERFVAR_SELFTESTS_MPI_MOCK_H

struct communicator {
	long number;
#ifndef STANDARD_ABI
	long generation;
#endif
};

#ifdef STANDARD_ABI
#define WORLD ((struct communicator){ 0x101 })
#else
#define WORLD ((struct communicator){ 7, 1 })
#endif

int MPI_Init(int *argc, char ***argv);
int MPI_Finalize(void);
int MPI_Comm_rank(struct communicator all, int *rank);
int MPI_Barrier(struct communicator all);

/* A rank's message is that it has reached the next barrier. */
int MPI_Iprobe(int source, int tag, struct communicator all, int *has_come, void *status);

int PMPI_Barrier(struct communicator all);
int PMPI_Comm_size(struct communicator all, int *size);
int PMPI_Initialized(int *is_initialised);
int PMPI_Abi_get_version(int *major, int *minor);

/* The mock lacks this function, as an MPI of before version 4 does. */
int MPI_Send_c(void);
#pragma weak MPI_Send_c

#endif /* PERFVAR_SELFTESTS_MPI_MOCK_H */
