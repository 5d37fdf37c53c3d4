// SPDX-License-Identifier: MIT
/* A hash table of call sites that only grows. It has no lock, so a fork cannot leave it locked. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/adapters/openmp/call_sites.h"

#define NR_BUCKETS 1021

static struct call_site *buckets[NR_BUCKETS];

static struct call_site **bucket_of(const void *caller)
{
	return &buckets[(uintptr_t)caller % NR_BUCKETS];
}

struct call_site *call_site_find(const void *caller, const void *key)
{
	struct call_site *site = PERFVAR_ACQUIRE(*bucket_of(caller));

	while (site && (site->caller != caller || site->key != key))
		site = site->next;
	return site;
}

struct call_site *call_site_add(const struct call_site *site)
{
	struct call_site **bucket = bucket_of(site->caller),
			 *added = openmp_allocate(sizeof(*added));

	*added = *site;
	added->next = PERFVAR_ACQUIRE(*bucket);
	while (!__atomic_compare_exchange_n(bucket, &added->next, added, true, __ATOMIC_ACQ_REL,
					    __ATOMIC_ACQUIRE))
		continue;
	return added;
}

void *openmp_allocate(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory) {
		fputs("perfvar: there is no memory to record an OpenMP construct\n", stderr);
		abort();
	}
	return memory;
}
