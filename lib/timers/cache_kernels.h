/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Kernels that disturb the caches around a measurement, as a real program would. */
#ifndef PERFVAR_TIMERS_CACHE_KERNELS_H
#define PERFVAR_TIMERS_CACHE_KERNELS_H

#include <stdint.h>

#include "timers/team.h"

/* So that MPI can count its doubles. */
#define LOAD_MAX_KIB (8ULL << 20)

struct load_settings {
	/* An index of load_name(); 0 is "none". */
	unsigned int kind;
	/* Of all its arrays together. */
	uint64_t kib;
};

struct load {
	void (*run)(const struct load *load, const struct member *member);
	/* The arrays are one block, and @count long each. */
	double *a, *b, *c;
	size_t count;
};

/* Null past the last. */
const char *load_name(unsigned int index);

/* What it really uses, since a matrix is square. */
uint64_t load_real_kib(struct load_settings settings);

/* Fails with -ENOMEM. Close it in either case. */
int load_open(struct load *load, struct load_settings settings);
void load_close(struct load *load);

#endif /* PERFVAR_TIMERS_CACHE_KERNELS_H */
