// SPDX-License-Identifier: MIT
/* Names the regions of a parallel construct. */

#include <limits.h>
#include <stdio.h>

#include "runfile/openmp_regions.h"
#include "runtime/adapters/openmp/construct.h"

/* This is neither an id nor one of perfvar_region()'s errors. */
#define NOT_NAMED INT_MIN

static int name_region(const char *prefix, const struct construct *construct)
{
	char name[PERFVAR_MAX_NAME_LENGTH + 1];

	snprintf(name, sizeof(name), "%s%s", prefix, construct->site);
	return perfvar_region(name);
}

void construct_init(struct construct *construct, const void *address)
{
	static int has_told;

	if (!__atomic_exchange_n(&has_told, 1, __ATOMIC_RELAXED))
		adapter_found(OPENMP_FOUND);
	adapter_name_site(construct->site, address);
	construct->parallel = name_region(OPENMP_PARALLEL_PREFIX, construct);
	construct->share = name_region(OPENMP_SHARE_PREFIX, construct);
	construct->barrier = NOT_NAMED;
	construct->task = NOT_NAMED;
}

/* Threads may race here, but they all get the same id. */
static int name_once(int *id, const char *prefix, const struct construct *construct)
{
	if (PERFVAR_RARELY(PERFVAR_ACQUIRE(*id) == NOT_NAMED))
		PERFVAR_RELEASE(*id, name_region(prefix, construct));
	return PERFVAR_ACQUIRE(*id);
}

int construct_barrier(struct construct *construct)
{
	return name_once(&construct->barrier, OPENMP_BARRIER_PREFIX, construct);
}

int construct_task(struct construct *construct)
{
	return name_once(&construct->task, OPENMP_TASK_PREFIX, construct);
}
