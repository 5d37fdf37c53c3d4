// SPDX-License-Identifier: MIT
/*
 * The wrappers of libperfvar-mpi.so, which "perfvar run --mpi" preloads. Each call site of a
 * collective becomes two regions: the time in the collective, and the computing from there to the
 * next collective.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <perfvar.h>

#include "runfile/mpi_regions.h"
#include "runtime/adapters/channel.h"
#include "runtime/adapters/mpi/clocks.h"

/* A site takes two regions, so the sites that can be named fill at most half of this table. */
#define SITES PERFVAR_MAX_REGIONS
/* This is MPI_ERR_OTHER, whose value differs by one between the MPI libraries. */
#define NO_SUCH_FUNCTION 16

/*
 * All arguments, in C and in Fortran, are integers or pointers, and no wrapped function has more
 * than twelve. One signature can therefore forward them all. Reading too many does no harm.
 */
#define PARAMETERS                                                                              \
	long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, \
		long l
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l

enum role {
	ROLE_INIT,
	ROLE_COLLECTIVE,
	ROLE_FINALIZE,
};

struct site {
	const void *address;
	int waiting, computing;
};

static __thread struct {
	/* Only the outermost wrapper counts, since the Fortran binding may call the C one. */
	unsigned int depth;
	bool is_computing;
	int computing;
} own;

/* The table is shared, since thread-local storage would come out of each thread's stack. */
static struct site sites[SITES];
static size_t nr_sites;
static pthread_mutex_t sites_lock = PTHREAD_MUTEX_INITIALIZER;

static int name_site(const char *prefix, const char *function, const void *address)
{
	char name[PERFVAR_MAX_NAME_LENGTH + 1];
	Dl_info object = { 0 };

	/* The offset is the same in every rank. It points into the call, as addr2line expects. */
	dladdr(address, &object);
	snprintf(name, sizeof(name), "%s%s at %.100s+0x%tx", prefix, function,
		 basename(object.dli_fname ?: "?"),
		 (const char *)address - 1 - (const char *)object.dli_fbase);
	return perfvar_region(name);
}

/* Returns the entry of @address, or the empty one where it belongs. */
static struct site *look_up(const void *address)
{
	size_t index = (uintptr_t)address % SITES;
	const void *found;

	while ((found = PERFVAR_ACQUIRE(sites[index].address)) && found != address)
		index = (index + 1) % SITES;
	return &sites[index];
}

static struct site find_site(enum role role, const char *function, const void *address)
{
	struct site *entry = look_up(address), site = { address, -1, -1 };

	if (PERFVAR_ACQUIRE(entry->address) == address)
		return *entry;

	if (role != ROLE_INIT)
		site.waiting = name_site(MPI_WAITING_PREFIX, function, address);
	site.computing = name_site(MPI_COMPUTING_PREFIX, function, address);

	pthread_mutex_lock(&sites_lock);
	entry = look_up(address);
	if (!entry->address && nr_sites++ < SITES / 2) {
		entry->waiting = site.waiting;
		entry->computing = site.computing;
		PERFVAR_RELEASE(entry->address, address);
	}
	pthread_mutex_unlock(&sites_lock);
	return site;
}

static struct site enter(enum role role, const char *function, const void *address)
{
	struct site site = { 0 };

	if (own.depth++)
		return site;

	if (own.is_computing)
		perfvar_end(own.computing);
	own.is_computing = false;
	if (role == ROLE_FINALIZE) {
		mpi_clocks_end();
		return site;
	}

	site = find_site(role, function, address);
	if (role == ROLE_COLLECTIVE)
		perfvar_begin(site.waiting);
	else
		mpi_clocks_join_roll();
	return site;
}

static void leave(enum role role, struct site site)
{
	if (--own.depth || role == ROLE_FINALIZE)
		return;

	if (role == ROLE_INIT)
		mpi_clocks_start(site.address);
	else
		perfvar_end(site.waiting);
	own.is_computing = true;
	own.computing = site.computing;
	perfvar_begin(site.computing);
}

#define DEFINE_WRAPPER(symbol, function, role)                                                 \
	__attribute__((visibility("default"))) int wrap_##symbol(PARAMETERS) __asm__(#symbol); \
	int wrap_##symbol(PARAMETERS)                                                          \
	{                                                                                      \
		static typeof(wrap_##symbol) *_Atomic next;                                    \
		struct site site;                                                              \
		int result;                                                                    \
                                                                                               \
		if (!next)                                                                     \
			next = adapter_find_next(#symbol, __builtin_return_address(0));        \
		if (!next)                                                                     \
			return NO_SUCH_FUNCTION;                                               \
		site = enter(role, function, __builtin_return_address(0));                     \
		result = next(ARGUMENTS);                                                      \
		leave(role, site);                                                             \
		return result;                                                                 \
	}

#define DEFINE_ALL(name, lower_case, role)                      \
	DEFINE_WRAPPER(MPI_##name, "MPI_" #name, role)          \
	DEFINE_WRAPPER(mpi_##lower_case##_, "MPI_" #name, role) \
	DEFINE_WRAPPER(mpi_##lower_case##_f08_, "MPI_" #name, role)

DEFINE_ALL(Init, init, ROLE_INIT)
DEFINE_ALL(Init_thread, init_thread, ROLE_INIT)
DEFINE_ALL(Finalize, finalize, ROLE_FINALIZE)
DEFINE_ALL(Barrier, barrier, ROLE_COLLECTIVE)
DEFINE_ALL(Bcast, bcast, ROLE_COLLECTIVE)
DEFINE_ALL(Reduce, reduce, ROLE_COLLECTIVE)
DEFINE_ALL(Allreduce, allreduce, ROLE_COLLECTIVE)
DEFINE_ALL(Reduce_scatter, reduce_scatter, ROLE_COLLECTIVE)
DEFINE_ALL(Reduce_scatter_block, reduce_scatter_block, ROLE_COLLECTIVE)
DEFINE_ALL(Scan, scan, ROLE_COLLECTIVE)
DEFINE_ALL(Exscan, exscan, ROLE_COLLECTIVE)
DEFINE_ALL(Gather, gather, ROLE_COLLECTIVE)
DEFINE_ALL(Gatherv, gatherv, ROLE_COLLECTIVE)
DEFINE_ALL(Scatter, scatter, ROLE_COLLECTIVE)
DEFINE_ALL(Scatterv, scatterv, ROLE_COLLECTIVE)
DEFINE_ALL(Allgather, allgather, ROLE_COLLECTIVE)
DEFINE_ALL(Allgatherv, allgatherv, ROLE_COLLECTIVE)
DEFINE_ALL(Alltoall, alltoall, ROLE_COLLECTIVE)
DEFINE_ALL(Alltoallv, alltoallv, ROLE_COLLECTIVE)
DEFINE_ALL(Alltoallw, alltoallw, ROLE_COLLECTIVE)
