// SPDX-License-Identifier: GPL-2.0-or-later
/* The loops of the cache kernels, and their arrays. Four of them follow the STREAM benchmark. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/macros.h"
#include "timers/cache_kernels.h"

#define KIB 1024
/* Every array starts with this value, whose powers stay far from overflow in any run. */
#define NEAR_ONE 1.0001

static void run_none(const struct cache_kernel *kernel, const struct team_member *member)
{
}

static void run_triad(const struct cache_kernel *kernel, const struct team_member *member)
{
	for (size_t i = 0; i < kernel->count; i++)
		kernel->a[i] = NEAR_ONE * kernel->b[i] + kernel->c[i];
}

static void run_scale(const struct cache_kernel *kernel, const struct team_member *member)
{
	for (size_t i = 0; i < kernel->count; i++) {
		kernel->a[i] = NEAR_ONE * kernel->b[i];
		kernel->b[i] = (1 / NEAR_ONE) * kernel->a[i];
	}
}

static void run_copy(const struct cache_kernel *kernel, const struct team_member *member)
{
	for (size_t i = 0; i < kernel->count; i++)
		kernel->a[i] = kernel->b[i];
}

static void run_add(const struct cache_kernel *kernel, const struct team_member *member)
{
	for (size_t i = 0; i < kernel->count; i++)
		kernel->a[i] = kernel->b[i] + kernel->c[i];
}

static void run_pow(const struct cache_kernel *kernel, const struct team_member *member)
{
	for (size_t i = 0; i < kernel->count; i++)
		kernel->a[i] = pow(kernel->b[i], NEAR_ONE);
}

static void run_dgemm(const struct cache_kernel *kernel, const struct team_member *member)
{
	size_t side = (size_t)sqrt((double)kernel->count);

	for (size_t i = 0; i < side; i++)
		for (size_t k = 0; k < side; k++)
			for (size_t j = 0; j < side; j++)
				kernel->a[i * side + j] += kernel->b[i * side + k] *
							   kernel->c[k * side + j];
}

static void run_broadcast(const struct cache_kernel *kernel, const struct team_member *member)
{
	member->operations->broadcast(member, kernel->a, kernel->count);
}

static void run_init(const struct cache_kernel *kernel, const struct team_member *member)
{
	for (size_t i = 0; i < kernel->count; i++)
		kernel->a[i] = NEAR_ONE;
}

static const struct {
	const char *name;
	void (*run)(const struct cache_kernel *kernel, const struct team_member *member);
	size_t nr_arrays;
} kinds[] = {
	{ "none", run_none, 0 },   { "triad", run_triad, 3 },
	{ "scale", run_scale, 2 }, { "copy", run_copy, 2 },
	{ "add", run_add, 3 },	   { "pow", run_pow, 2 },
	{ "dgemm", run_dgemm, 3 }, { "mpi_bcast", run_broadcast, 1 },
	{ "init", run_init, 1 },
};

const char *cache_kernel_name(unsigned int index)
{
	return index < ARRAY_SIZE(kinds) ? kinds[index].name : NULL;
}

/* Returns how many doubles each array has. The matrices of dgemm are square. */
static size_t array_length(struct cache_kernel_settings settings)
{
	size_t nr_arrays = kinds[settings.kind].nr_arrays;
	size_t count = nr_arrays ? settings.kib * KIB / sizeof(double) / nr_arrays : 0;
	size_t side = (size_t)sqrt((double)count);

	return kinds[settings.kind].run == run_dgemm ? side * side : count;
}

uint64_t cache_kernel_real_kib(struct cache_kernel_settings settings)
{
	return (array_length(settings) * kinds[settings.kind].nr_arrays * sizeof(double) +
		KIB / 2) /
	       KIB;
}

int cache_kernel_open(struct cache_kernel *kernel, struct cache_kernel_settings settings)
{
	size_t count = array_length(settings), nr_arrays = kinds[settings.kind].nr_arrays;

	*kernel = (struct cache_kernel){ .run = kinds[settings.kind].run, .count = count };
	/* One double more keeps malloc() from returning null for a kernel without arrays. */
	kernel->a = malloc((count * nr_arrays + 1) * sizeof(*kernel->a));
	if (!kernel->a)
		return -ENOMEM;

	kernel->b = nr_arrays > 1 ? kernel->a + count : NULL;
	kernel->c = nr_arrays > 2 ? kernel->b + count : NULL;
	for (size_t i = 0; i < count * nr_arrays; i++)
		kernel->a[i] = NEAR_ONE;
	return 0;
}

void cache_kernel_close(struct cache_kernel *kernel)
{
	free(kernel->a);
}
