// SPDX-License-Identifier: MIT
/* Begins and ends a thread's regions around each of its calls of MPI. */

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/adapters/channel.h"
#include "runtime/adapters/mpi/calls.h"
#include "runtime/adapters/mpi/clocks.h"
#include "runtime/adapters/mpi/library.h"
#include "runtime/adapters/mpi/polling.h"
#include "runtime/adapters/mpi/sites.h"
#include "runtime/core/private.h"

/* This is MPI_ERR_OTHER, whose value differs by one between the MPI libraries. */
#define NO_SUCH_FUNCTION 16
#define NO_REGION (-ENOENT)

static __thread __attribute__((tls_model("initial-exec"))) struct {
	/* Only the outermost wrapper counts, since a Fortran binding or a profiler calls further. */
	bool is_in_mpi;
	/* The region of the computing that is in progress, or NO_REGION. */
	int computing;
	struct polling polling;
} own = { .computing = NO_REGION };

static int forward(const struct mpi_wrapper *wrapper, const long *a)
{
	return wrapper->next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
			     a[11], a[12]);
}

static void begin_computing(const struct mpi_site *site)
{
	own.computing = site->computing;
	perfvar_begin(site->computing);
}

static void end_computing(void)
{
	polling_end(&own.polling, own.computing);
	if (own.computing != NO_REGION)
		perfvar_end(own.computing);
	own.computing = NO_REGION;
}

static int call_init(const struct mpi_wrapper *wrapper, const long *arguments, const void *caller)
{
	int result, saved_errno;

	end_computing();
	mpi_clocks_join_roll();
	result = forward(wrapper, arguments);

	saved_errno = errno;
	mpi_library_examine(wrapper->next);
	mpi_clocks_start(wrapper->next);
	begin_computing(mpi_site_get(wrapper->function, caller));
	errno = saved_errno;
	return result;
}

static int call_finalize(const struct mpi_wrapper *wrapper, const long *arguments,
			 const void *caller)
{
	end_computing();
	mpi_clocks_end();
	return forward(wrapper, arguments);
}

static int call_collective(const struct mpi_wrapper *wrapper, const long *arguments,
			   const void *caller)
{
	const struct mpi_site *site;
	int result;

	end_computing();
	site = mpi_site_get(wrapper->function, caller);
	perfvar_begin(site->waiting);
	result = forward(wrapper, arguments);
	perfvar_end(site->waiting);
	begin_computing(site);
	return result;
}

static int call_wait(const struct mpi_wrapper *wrapper, const long *arguments, const void *caller)
{
	int region, result;

	polling_end(&own.polling, own.computing);
	perfvar_wait_begin();
	/* Naming a new site takes a while, which must not count as computing. */
	region = mpi_site_get(wrapper->function, caller)->waiting;
	result = forward(wrapper, arguments);
	perfvar_wait_end(region, own.computing, 0);
	return result;
}

static int call_poll(const struct mpi_wrapper *wrapper, const long *arguments, const void *caller)
{
	const struct mpi_function *function = wrapper->function;
	const int *answer = (const int *)arguments[function->result];
	int result;

	polling_enter(&own.polling, own.computing, function, caller);
	result = forward(wrapper, arguments);
	/*
	 * An unknown MPI may have wider handles, which would shift the arguments. The upper half of
	 * an argument of the type int is undefined.
	 */
	polling_leave(&own.polling, own.computing, (uint32_t)arguments[function->subject],
		      mpi_library_world() && answer && *answer);
	return result;
}

int mpi_call(struct mpi_wrapper *wrapper, const long *arguments, const void *caller)
{
	static typeof(call_init) *const by_role[] = {
		[ROLE_INIT] = call_init,
		[ROLE_FINALIZE] = call_finalize,
		[ROLE_COLLECTIVE] = call_collective,
		[ROLE_WAIT] = call_wait,
		[ROLE_POLL] = call_poll,
	};
	int result;

	if (!wrapper->next)
		wrapper->next = mpi_library_search(wrapper->symbol, caller);
	if (!wrapper->next) {
		adapter_note(
			"a call of MPI",
			"the program found %s only in the library that --mpi preloads, so its call failed; fix: leave out --mpi",
			wrapper->symbol);
		return NO_SUCH_FUNCTION;
	}
	if (own.is_in_mpi)
		return forward(wrapper, arguments);

	own.is_in_mpi = true;
	result = by_role[wrapper->function->role](wrapper, arguments, caller);
	own.is_in_mpi = false;
	return result;
}

/* From outside, a yield between two polls looks like a little work, or like being preempted. */
__attribute__((visibility("default"))) int sched_yield(void)
{
	if (own.is_in_mpi || !own.polling.nr_polls)
		return (int)syscall(SYS_sched_yield);

	/* libperfvar may yield too, while it ends a wait. */
	own.is_in_mpi = true;
	polling_yield(&own.polling, own.computing);
	own.is_in_mpi = false;
	return 0;
}
