// SPDX-License-Identifier: MIT
/*
 * Times the tasks that a thread runs while it is in a barrier, which would otherwise pass for
 * waiting. The runtime copies a task's data and writes into it, so nothing can be added there.
 * Each task's body gets a small wrapper function of its own instead.
 */

#include "runtime/adapters/openmp/gomp.h"

#define NR_WRAPPERS 512

/* A task has up to ten arguments after its body, all of them integers or pointers. */
#define PARAMETERS                                                                            \
	void (*body)(void *), long a, long b, long c, long d, long e, long f, long g, long h, \
		long i, long j
#define OTHER_ARGUMENTS a, b, c, d, e, f, g, h, i, j

typedef void task_body(void *data);
typedef void task_function(PARAMETERS);

static task_body *bodies[NR_WRAPPERS];

static __attribute__((noinline)) void run_task(void *data, size_t index)
{
	task_body *body = PERFVAR_ACQUIRE(bodies[index]);
	int id;

	/* Any other task is already part of a share, or of the task that waits for it. */
	if (!gomp_thread.is_waiting) {
		body(data);
		return;
	}

	id = construct_task(&gomp_thread.site->construct);
	gomp_thread.is_waiting = false;
	perfvar_begin(id);
	body(data);
	perfvar_end(id);
	gomp_thread.is_waiting = true;
}

/* These apply @each to the octal numbers from 0000 to 0777. */
/* clang-format off */
#define EACH_8(each, n) \
	each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define EACH_64(each, n) \
	EACH_8(each, n##0) EACH_8(each, n##1) EACH_8(each, n##2) EACH_8(each, n##3) \
	EACH_8(each, n##4) EACH_8(each, n##5) EACH_8(each, n##6) EACH_8(each, n##7)
#define EACH_512(each) \
	EACH_64(each, 00) EACH_64(each, 01) EACH_64(each, 02) EACH_64(each, 03) \
	EACH_64(each, 04) EACH_64(each, 05) EACH_64(each, 06) EACH_64(each, 07)
/* clang-format on */

#define DEFINE_WRAPPER(number)                    \
	static void run_task_##number(void *data) \
	{                                         \
		run_task(data, number);           \
	}
#define LIST_WRAPPER(number) run_task_##number,

EACH_512(DEFINE_WRAPPER)

static task_body *const wrappers[NR_WRAPPERS] = { EACH_512(LIST_WRAPPER) };

static task_body *find_wrapper(task_body *body)
{
	for (size_t i = 0; i < NR_WRAPPERS; i++) {
		task_body *found = NULL;

		if (__atomic_compare_exchange_n(&bodies[i], &found, body, false, __ATOMIC_ACQ_REL,
						__ATOMIC_ACQUIRE) ||
		    found == body)
			return wrappers[i];
	}
	adapter_note(
		"some OpenMP tasks",
		"the program has more than %d task constructs, and the time of the further ones counts as waiting where they run in a barrier",
		NR_WRAPPERS);
	return body;
}

static __attribute__((noinline)) struct call_site *add_task(enum gomp_function function,
							    const void *caller, task_body *body)
{
	return call_site_add(&(struct call_site){
		caller, body, .runtime = gomp_runtime_find(body, function, gomp_current_runtime()),
		.task_wrapper = find_wrapper(body) });
}

#define DEFINE_TASK(name)                                                                       \
	__attribute__((visibility("default"))) void GOMP_##name(PARAMETERS);                    \
	void GOMP_##name(PARAMETERS)                                                            \
	{                                                                                       \
		const void *caller = __builtin_return_address(0);                               \
		const struct call_site *site = call_site_find(caller, body) ?:                  \
						       add_task(FUNCTION_##name, caller, body); \
		task_function *next = site->runtime->functions[FUNCTION_##name];                \
                                                                                                \
		next(site->task_wrapper, OTHER_ARGUMENTS);                                      \
	}

GOMP_TASKS(DEFINE_TASK)
