/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Kernels that disturb the caches around a measurement, as a real program would. */
#ifndef PERFVAR_TIMERS_CACHE_KERNELS_H
#define PERFVAR_TIMERS_CACHE_KERNELS_H

#include <stdint.h>

#include "timers/team.h"

/* So that MPI can count its doubles. */
#define CACHE_KERNEL_MAX_KIB (8ULL << 20)

struct cache_kernel_settings {
	/* An index of load_name(); 0 is "none". */
	unsigned int kind;
	/* Of all its arrays together. */
	uint64_t kib;
};

struct cache_kernel {
	void (*run)(const struct cache_kernel *kernel, const struct team_member *member);
	/* The arrays are one block, and @count long each. */
	double *a, *b, *c;
	size_t count;
};

/* Null past the last. */
const char *cache_kernel_name(unsigned int index);

/* What it really uses, since a matrix is square. */
uint64_t cache_kernel_real_kib(struct cache_kernel_settings settings);

/* Fails with -ENOMEM. Close it in either case. */
int cache_kernel_open(struct cache_kernel *kernel, struct cache_kernel_settings settings);
void cache_kernel_close(struct cache_kernel *kernel);

#endif /* PERFVAR_TIMERS_CACHE_KERNELS_H */
