// SPDX-License-Identifier: MIT
/*
 * Wraps the functions through which GCC's code starts a parallel construct, or waits in one. The
 * runtime is given run_share() in place of the construct's body, and so each thread is timed.
 */

#include <dlfcn.h>
#include <stdlib.h>

#include "runtime/adapters/openmp/gomp.h"

/*
 * After the body and its data come up to six integers, which one signature can forward for all
 * kinds of construct. Reading too many does no harm, and neither does returning a value.
 */
#define PARAMETERS void (*body)(void *), void *data, long a, long b, long c, long d, long e, long f
#define OTHER_ARGUMENTS a, b, c, d, e, f

typedef long start_function(PARAMETERS);
typedef long barrier_function(long argument);

/* One call of a construct. It lasts until all threads have left the closing barrier. */
struct team {
	/* GOMP_parallel_reductions() reads the first word of the data, so this is a copy of it. */
	void *reductions;
	void (*body)(void *data);
	void *data;
	struct call_site *site;
	/* The state to which the starting thread returns. */
	struct gomp_thread outer;
	struct team *outer_started;
};

__thread struct gomp_thread gomp_thread;
/* The innermost team that this thread has started, and must end with GOMP_parallel_end(). */
static __thread struct team *started;

/*
 * The body is the same wherever the construct is inlined, so it usually gives the name. But a
 * stripped library has no symbol for it, whereas its caller may be exported. A call without data
 * may be a tail call, whose return address is in some other function.
 */
static const void *choose_address(const char *caller, const void *body, bool has_data)
{
	Dl_info around;

	return has_data && dladdr(caller - 1, &around) && around.dli_sname ? caller - 1 : body;
}

static __attribute__((noinline)) struct call_site *add_construct(enum gomp_function function,
								 const void *caller,
								 const struct team *team)
{
	struct call_site site = { caller, team->body,
				  .runtime = gomp_runtime_find(team->body, function, NULL) };

	construct_init(&site.construct, choose_address(caller, team->body, team->data));
	return call_site_add(&site);
}

/* Returns the runtime's own function. */
static start_function *begin_team(struct team *team, enum gomp_function function,
				  const void *caller)
{
	team->site = call_site_find(caller, team->body) ?: add_construct(function, caller, team);
	team->outer = gomp_thread;
	if (function == FUNCTION_parallel_reductions && team->data)
		team->reductions = *(void **)team->data;
	gomp_thread.is_starting = true;
	perfvar_begin(team->site->construct.parallel);
	return team->site->runtime->functions[function];
}

static void end_team(const struct team *team)
{
	perfvar_end(team->site->construct.parallel);
	gomp_thread = team->outer;
}

static void begin_share(struct call_site *site)
{
	gomp_thread = (struct gomp_thread){ site };
	perfvar_begin(site->construct.share);
}

static void end_share(const struct call_site *site)
{
	perfvar_end(site->construct.share);
	gomp_thread.is_waiting = true;
}

static void run_share(void *data)
{
	const struct team *team = data;

	begin_share(team->site);
	team->body(team->data);
	end_share(team->site);
}

static long run_construct(enum gomp_function function, const void *caller, PARAMETERS)
{
	struct team team = { .body = body, .data = data };
	long result = begin_team(&team, function, caller)(run_share, &team, OTHER_ARGUMENTS);

	end_team(&team);
	return result;
}

/* The runtime starts only the other threads. The program itself then calls the body. */
static long start_construct(enum gomp_function function, const void *caller, PARAMETERS)
{
	struct team *team = openmp_allocate(sizeof(*team));

	*team = (struct team){ .body = body, .data = data, .outer_started = started };
	started = team;
	begin_team(team, function, caller)(run_share, team, OTHER_ARGUMENTS);
	begin_share(team->site);
	return 0;
}

void GOMP_parallel_end(void)
{
	struct team *team = started;
	const struct gomp_runtime *runtime = gomp_current_runtime();
	bool is_ours = team && runtime && team->site == gomp_thread.site && !gomp_thread.is_waiting;

	if (is_ours)
		end_share(team->site);
	else
		runtime = gomp_runtime_find(__builtin_return_address(0), FUNCTION_parallel_end,
					    runtime);
	((void (*)(void))runtime->functions[FUNCTION_parallel_end])();
	if (!is_ours)
		return;

	end_team(team);
	started = team->outer_started;
	free(team);
}

static __attribute__((noinline)) struct call_site *add_barrier(enum gomp_function function,
							       const void *caller, const void *key)
{
	return call_site_add(&(struct call_site){
		caller, key,
		.runtime = gomp_runtime_find(caller, function, gomp_current_runtime()) });
}

static long wait_at_barrier(enum gomp_function function, const void *caller, long argument)
{
	struct call_site *site = gomp_thread.site;
	/* Bodies that end in a tail call share a return address, whichever runtime they belong to. */
	const void *key = gomp_current_runtime();
	const struct call_site *own = call_site_find(caller, key) ?:
					      add_barrier(function, caller, key);
	barrier_function *next = own->runtime->functions[function];
	long result;
	int id;

	if (!site || site->runtime != own->runtime || gomp_thread.is_waiting)
		return next(argument);

	id = construct_barrier(&site->construct);
	gomp_thread.is_waiting = true;
	perfvar_begin(id);
	result = next(argument);
	/* The thread that gets null does the work, and has its wait in GOMP_single_copy_end(). */
	if (function == FUNCTION_single_copy_start && !result)
		perfvar_cancel(id);
	else
		perfvar_end(id);
	gomp_thread.is_waiting = false;
	return result;
}

#define DEFINE_PARALLEL(name)                                                                  \
	__attribute__((visibility("default"))) long GOMP_##name(PARAMETERS);                   \
	long GOMP_##name(PARAMETERS)                                                           \
	{                                                                                      \
		return run_construct(FUNCTION_##name, __builtin_return_address(0), body, data, \
				     OTHER_ARGUMENTS);                                         \
	}

#define DEFINE_START(name)                                                                       \
	__attribute__((visibility("default"))) long GOMP_##name(PARAMETERS);                     \
	long GOMP_##name(PARAMETERS)                                                             \
	{                                                                                        \
		return start_construct(FUNCTION_##name, __builtin_return_address(0), body, data, \
				       OTHER_ARGUMENTS);                                         \
	}

#define DEFINE_BARRIER(name)                                                                    \
	__attribute__((visibility("default"))) long GOMP_##name(long argument);                 \
	long GOMP_##name(long argument)                                                         \
	{                                                                                       \
		return wait_at_barrier(FUNCTION_##name, __builtin_return_address(0), argument); \
	}

GOMP_PARALLELS(DEFINE_PARALLEL)
GOMP_STARTS(DEFINE_START)
GOMP_BARRIERS(DEFINE_BARRIER)
