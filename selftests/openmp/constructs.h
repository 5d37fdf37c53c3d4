/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that constructs.c takes from the OpenMP runtime, and the one that it exports. */
#ifndef PERFVAR_SELFTESTS_OPENMP_CONSTRUCTS_H
#define PERFVAR_SELFTESTS_OPENMP_CONSTRUCTS_H

#ifdef __cplusplus
extern "C" {
#endif
/* The linters' compiler may lack <omp.h>. */
int omp_get_thread_num(void);
int omp_get_num_threads(void);
void omp_set_max_active_levels(int levels);
/* GCC called these before version 4.9. */
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned int nr_threads);
void GOMP_parallel_end(void);
int run_constructs(int argc, char **argv);
#ifdef __cplusplus
}
#endif

#endif /* PERFVAR_SELFTESTS_OPENMP_CONSTRUCTS_H */
