/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A cache kernel is a loop over arrays that runs before or after a measurement, to disturb the
 * caches as a real program would.
 */
#ifndef PERFVAR_TIMERS_CACHE_KERNELS_H
#define PERFVAR_TIMERS_CACHE_KERNELS_H

#include <stdint.h>

#include "timers/team.h"

/* The limit is 8 GiB, so that the int in which MPI counts doubles cannot overflow. */
#define CACHE_KERNEL_MAX_KIB (8ULL << 20)

struct cache_kernel_settings {
	/* An index of cache_kernel_name(). Kind 0 is "none", which does nothing. */
	unsigned int kind;
	/* The size of all its arrays together. */
	uint64_t kib;
};

struct cache_kernel {
	void (*run)(const struct cache_kernel *kernel, const struct team_member *member);
	/* Each array has @count doubles. @b and @c lie behind @a in one block, or are null. */
	double *a, *b, *c;
	size_t count;
};

/* Returns the name of kind number @index, or null past the last. */
const char *cache_kernel_name(unsigned int index);

/*
 * Returns the size that the kernel really uses. It can be less than was asked for, since a matrix
 * must be square.
 */
uint64_t cache_kernel_real_kib(struct cache_kernel_settings settings);

/* Allocates and fills the arrays. Fails with -ENOMEM. Close @kernel also after a failure. */
int cache_kernel_open(struct cache_kernel *kernel, struct cache_kernel_settings settings);
void cache_kernel_close(struct cache_kernel *kernel);

#endif /* PERFVAR_TIMERS_CACHE_KERNELS_H */
