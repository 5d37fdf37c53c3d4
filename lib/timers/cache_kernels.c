// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/macros.h"
#include "timers/cache_kernels.h"

#define KIB 1024
/* Its powers stay far from overflow for as long as anyone measures. */
#define NEAR_ONE 1.0001

static void run_none(const struct load *load, const struct member *member)
{
}

static void run_triad(const struct load *load, const struct member *member)
{
	for (size_t i = 0; i < load->count; i++)
		load->a[i] = NEAR_ONE * load->b[i] + load->c[i];
}

static void run_scale(const struct load *load, const struct member *member)
{
	for (size_t i = 0; i < load->count; i++) {
		load->a[i] = NEAR_ONE * load->b[i];
		load->b[i] = (1 / NEAR_ONE) * load->a[i];
	}
}

static void run_copy(const struct load *load, const struct member *member)
{
	for (size_t i = 0; i < load->count; i++)
		load->a[i] = load->b[i];
}

static void run_add(const struct load *load, const struct member *member)
{
	for (size_t i = 0; i < load->count; i++)
		load->a[i] = load->b[i] + load->c[i];
}

static void run_pow(const struct load *load, const struct member *member)
{
	for (size_t i = 0; i < load->count; i++)
		load->a[i] = pow(load->b[i], NEAR_ONE);
}

static void run_dgemm(const struct load *load, const struct member *member)
{
	size_t side = (size_t)sqrt((double)load->count);

	for (size_t i = 0; i < side; i++)
		for (size_t k = 0; k < side; k++)
			for (size_t j = 0; j < side; j++)
				load->a[i * side + j] += load->b[i * side + k] *
							 load->c[k * side + j];
}

static void run_broadcast(const struct load *load, const struct member *member)
{
	member->operations->broadcast(member, load->a, load->count);
}

static void run_init(const struct load *load, const struct member *member)
{
	for (size_t i = 0; i < load->count; i++)
		load->a[i] = NEAR_ONE;
}

static const struct {
	const char *name;
	void (*run)(const struct load *load, const struct member *member);
	size_t nr_arrays;
} kinds[] = {
	{ "none", run_none, 0 },   { "triad", run_triad, 3 },
	{ "scale", run_scale, 2 }, { "copy", run_copy, 2 },
	{ "add", run_add, 3 },	   { "pow", run_pow, 2 },
	{ "dgemm", run_dgemm, 3 }, { "mpi_bcast", run_broadcast, 1 },
	{ "init", run_init, 1 },
};

const char *load_name(unsigned int index)
{
	return index < ARRAY_SIZE(kinds) ? kinds[index].name : NULL;
}

static size_t array_length(struct load_settings settings)
{
	size_t nr_arrays = kinds[settings.kind].nr_arrays;
	size_t count = nr_arrays ? settings.kib * KIB / sizeof(double) / nr_arrays : 0;
	size_t side = (size_t)sqrt((double)count);

	return kinds[settings.kind].run == run_dgemm ? side * side : count;
}

uint64_t load_real_kib(struct load_settings settings)
{
	return (array_length(settings) * kinds[settings.kind].nr_arrays * sizeof(double) +
		KIB / 2) /
	       KIB;
}

int load_open(struct load *load, struct load_settings settings)
{
	size_t count = array_length(settings), nr_arrays = kinds[settings.kind].nr_arrays;

	*load = (struct load){ .run = kinds[settings.kind].run, .count = count };
	load->a = malloc((count * nr_arrays + 1) * sizeof(*load->a));
	if (!load->a)
		return -ENOMEM;

	load->b = nr_arrays > 1 ? load->a + count : NULL;
	load->c = nr_arrays > 2 ? load->b + count : NULL;
	for (size_t i = 0; i < count * nr_arrays; i++)
		load->a[i] = NEAR_ONE;
	return 0;
}

void load_close(struct load *load)
{
	free(load->a);
}
