// SPDX-License-Identifier: MIT
/*
 * libperfvar-mpi.so, which "perfvar run --mpi" preloads. Each collective's call site becomes
 * two regions: the time in it, and the computing from there to the next.
 */

#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <perfvar.h>

#include "format/mpi_regions.h"

#define SITES 1024
#define CLOCK_ROUNDS 16

/*
 * All arguments, in C and in Fortran, are integers or pointers, and none of these has more than
 * twelve. So one signature passes any on, and a caller is not harmed by our reading too many.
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
	/* Fortran's binding may call C's. */
	unsigned int depth;
	bool is_computing;
	int computing;
	struct site sites[SITES];
} own;

static int name_site(const char *prefix, const char *function, const void *address)
{
	char name[PERFVAR_MAX_NAME_LENGTH + 1];
	Dl_info object = { 0 };

	/* The offset is the same in every rank, and is of the call itself, as addr2line wants it. */
	dladdr(address, &object);
	snprintf(name, sizeof(name), "%s%s at %.100s+0x%tx", prefix, function,
		 basename(object.dli_fname ?: "?"),
		 (const char *)address - 1 - (const char *)object.dli_fbase);
	return perfvar_region(name);
}

static struct site find_site(enum role role, const char *function, const void *address)
{
	struct site *site = &own.sites[(uintptr_t)address % SITES];

	if (site->address != address)
		*site = (struct site){ address,
				       role == ROLE_INIT ?
					       -1 :
					       name_site(MPI_WAITING_PREFIX, function, address),
				       name_site(MPI_COMPUTING_PREFIX, function, address) };
	return *site;
}

/* No rank leaves a barrier before the last has come, which bounds the clocks' offsets. */
static void compare_clocks(const char *name)
{
	int region = perfvar_region(name), is_ready = 0;

	PMPI_Initialized(&is_ready);
	for (int round = 0; is_ready && round < CLOCK_ROUNDS; round++) {
		perfvar_begin(region);
		PMPI_Barrier(MPI_COMM_WORLD);
		perfvar_end(region);
	}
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
		compare_clocks(MPI_CLOCK_AT_END);
		return site;
	}

	site = find_site(role, function, address);
	if (role == ROLE_COLLECTIVE)
		perfvar_begin(site.waiting);
	return site;
}

static void leave(enum role role, struct site site)
{
	if (--own.depth || role == ROLE_FINALIZE)
		return;

	if (role == ROLE_INIT)
		compare_clocks(MPI_CLOCK_AT_START);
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
			next = dlsym(RTLD_NEXT, #symbol);                                      \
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
