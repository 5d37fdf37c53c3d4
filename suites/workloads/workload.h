/* SPDX-License-Identifier: MIT */
/* The interface of a workload, which is set up, takes its steps, and checks its answer. */
#ifndef PERFVAR_WORKLOADS_WORKLOAD_H
#define PERFVAR_WORKLOADS_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>

struct workload {
	const char *name, *summary;
	size_t size, max_size, steps;
	void (*prepare)(size_t size);
	void (*step)(size_t index);
	bool (*check)(size_t steps);
};

extern const struct workload workload_stencil, workload_cg, workload_triad, workload_chase;
extern const struct workload workload_compute, workload_phases, workload_syscall;

/* Returns zeroed memory, or ends the program if there is not enough. */
void *workload_allocate(size_t count, size_t size);

/* ranks_mpi.c defines these for MPI, and ranks_one.c for a single process. */
extern const char *const ranks_consumer;
extern int ranks_own, ranks_count;

void ranks_begin(void);
void ranks_end(void);
void ranks_share(char *text, size_t size);
double ranks_sum(double value);

/* Fills the first and last of @nr_rows + 2 rows from the neighbours, if there are any. */
void ranks_exchange(double *rows, size_t nr_rows, size_t width);

#endif /* PERFVAR_WORKLOADS_WORKLOAD_H */
