// SPDX-License-Identifier: MIT
/* Keeps the call sites in a hash table that all threads share, and search without a lock. */

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

#include <perfvar.h>

#include "runfile/mpi_regions.h"
#include "runtime/adapters/channel.h"
#include "runtime/adapters/mpi/sites.h"

/* Each site takes a region. The table is at most half full, so a search meets an empty entry. */
#define MAX_SITES PERFVAR_MAX_REGIONS
#define NR_ENTRIES (2 * MAX_SITES)

static struct mpi_site sites[NR_ENTRIES];
static size_t nr_sites;
static pthread_mutex_t sites_lock = PTHREAD_MUTEX_INITIALIZER;

/* Returns the site's entry, or the empty one where it belongs. */
static struct mpi_site *look_up(const struct mpi_function *function, const void *address,
				bool *is_found)
{
	for (size_t index = (uintptr_t)address;; index++) {
		struct mpi_site *entry = &sites[index % NR_ENTRIES];
		const void *found = PERFVAR_ACQUIRE(entry->address);

		*is_found = found == address && entry->function == function;
		if (*is_found || !found)
			return entry;
	}
}

static int name_region(const char *prefix, const struct mpi_function *function, const char *place)
{
	char name[PERFVAR_MAX_NAME_LENGTH + 1];

	snprintf(name, sizeof(name), "%s%s at %s", prefix, function->name, place);
	return perfvar_region(name);
}

static const struct mpi_site *add_site(const struct mpi_function *function, const void *address)
{
	/* The report tells of calls whose id is an error. */
	static const struct mpi_site unnamed = { .waiting = -ENOSPC, .computing = -ENOSPC };
	int waiting = -EINVAL, computing = -EINVAL;
	char place[ADAPTER_SITE_SIZE];
	struct mpi_site *entry;
	bool is_found;

	if (PERFVAR_LOAD(nr_sites) == MAX_SITES)
		return &unnamed;

	adapter_name_site(place, (const char *)address - 1);
	if (function->role != ROLE_INIT)
		waiting = name_region(MPI_WAITING_PREFIX, function, place);
	if (function->role == ROLE_INIT || function->role == ROLE_COLLECTIVE)
		computing = name_region(MPI_COMPUTING_PREFIX, function, place);

	pthread_mutex_lock(&sites_lock);
	entry = look_up(function, address, &is_found);
	if (!is_found && nr_sites < MAX_SITES) {
		entry->function = function;
		entry->waiting = waiting;
		entry->computing = computing;
		PERFVAR_RELEASE(entry->address, address);
		PERFVAR_RELEASE(nr_sites, nr_sites + 1);
		is_found = true;
	}
	pthread_mutex_unlock(&sites_lock);
	return is_found ? entry : &unnamed;
}

const struct mpi_site *mpi_site_get(const struct mpi_function *function, const void *address)
{
	bool is_found;
	const struct mpi_site *site = look_up(function, address, &is_found);

	return is_found ? site : add_site(function, address);
}
