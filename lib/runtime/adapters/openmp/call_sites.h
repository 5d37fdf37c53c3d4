/* SPDX-License-Identifier: MIT */
/* What is known of each place from which the program calls its OpenMP runtime. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_OPENMP_CALL_SITES_H
#define PERFVAR_RUNTIME_ADAPTERS_OPENMP_CALL_SITES_H

#include "runtime/adapters/openmp/construct.h"

struct call_site {
	/* A site is found by its return address, and by a key such as the function that it passes. */
	const void *caller, *key;
	struct call_site *next;
	/* Each kind of call uses only some of the other members. */
	const struct gomp_runtime *runtime;
	void (*task_wrapper)(void *data);
	struct construct construct;
};

/* Returns null if the site is new. */
struct call_site *call_site_find(const void *caller, const void *key);

/* Stores a copy of @site for good, and returns it. Threads that race may each add their own. */
struct call_site *call_site_add(const struct call_site *site);

/* Returns zeroed memory. Without any it ends the program, as the OpenMP runtimes do. */
void *openmp_allocate(size_t size);

#endif /* PERFVAR_RUNTIME_ADAPTERS_OPENMP_CALL_SITES_H */
