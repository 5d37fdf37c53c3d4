/* SPDX-License-Identifier: MIT */
/*
 * Finds the libgomp that a caller would have reached without this adapter. A process may have
 * several: Python's packages often bring their own copies. Each knows only its own threads, so a
 * construct that is started in one and continued in another computes a wrong result.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_OPENMP_GOMP_RUNTIME_H
#define PERFVAR_RUNTIME_ADAPTERS_OPENMP_GOMP_RUNTIME_H

/* The functions that are wrapped, without their prefix GOMP_. Each list has one kind of wrapper. */
/* clang-format off */
#define GOMP_PARALLELS(each)				\
	each(parallel)					\
	each(parallel_loop_dynamic)			\
	each(parallel_loop_guided)			\
	each(parallel_loop_maybe_nonmonotonic_runtime)	\
	each(parallel_loop_nonmonotonic_dynamic)	\
	each(parallel_loop_nonmonotonic_guided)		\
	each(parallel_loop_nonmonotonic_runtime)	\
	each(parallel_loop_runtime)			\
	each(parallel_loop_static)			\
	each(parallel_reductions)			\
	each(parallel_sections)

/* GCC called these before version 4.9. */
#define GOMP_STARTS(each)				\
	each(parallel_loop_dynamic_start)		\
	each(parallel_loop_guided_start)		\
	each(parallel_loop_runtime_start)		\
	each(parallel_loop_static_start)		\
	each(parallel_sections_start)			\
	each(parallel_start)

#define GOMP_BARRIERS(each)				\
	each(barrier)					\
	each(barrier_cancel)				\
	each(loop_end)					\
	each(loop_end_cancel)				\
	each(sections_end)				\
	each(sections_end_cancel)			\
	each(single_copy_end)				\
	each(single_copy_start)				\
	each(workshare_task_reduction_unregister)

#define GOMP_TASKS(each)				\
	each(task)					\
	each(taskloop)					\
	each(taskloop_ull)

#define GOMP_FUNCTIONS(each) \
	GOMP_PARALLELS(each) GOMP_STARTS(each) GOMP_BARRIERS(each) GOMP_TASKS(each) each(parallel_end)

#define GOMP_ENUMERATE(name) FUNCTION_##name,

enum gomp_function {
	GOMP_FUNCTIONS(GOMP_ENUMERATE)
	NR_GOMP_FUNCTIONS
};
/* clang-format on */

struct gomp_runtime {
	void *functions[NR_GOMP_FUNCTIONS];
	/* The object's program headers, which tell it from every other. */
	const void *headers;
	struct gomp_runtime *next;
};

/*
 * Returns the runtime to which the code at @address would send a call of @function. If the code
 * does not show that, it is taken to be @likely, unless that is null. This ends the program if
 * there is no runtime at all, as the loader would have done.
 */
const struct gomp_runtime *gomp_runtime_find(const void *address, enum gomp_function function,
					     const struct gomp_runtime *likely);

#endif /* PERFVAR_RUNTIME_ADAPTERS_OPENMP_GOMP_RUNTIME_H */
