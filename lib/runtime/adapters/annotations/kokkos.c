// SPDX-License-Identifier: MIT
/*
 * The callbacks of a Kokkos tool, for kernels, regions and sections. Kokkos waits for its devices
 * around each kernel and region unless a tool declines that. This one does not, since it would
 * otherwise time only the launches.
 */

#include <errno.h>
#include <stdlib.h>

#include "runtime/adapters/annotations/mark_name.h"
#include "runtime/adapters/annotations/other_tools.h"
#include "runtime/adapters/annotations/ranges.h"

/*
 * Defines the exported callback @name, which runs @action. This library is preloaded, so the loader
 * also sends it the calls that another tool makes to its own callbacks. Those are handed back.
 */
#define DEFINE_CALLBACK(name, parameters, arguments, action)                  \
	PERFVAR_API void name parameters;                                     \
	void name parameters                                                  \
	{                                                                     \
		typeof(name) *next;                                           \
                                                                              \
		if (!other_tool_has_kokkos) {                                 \
			action;                                               \
			return;                                               \
		}                                                             \
		next = adapter_find_next(#name, __builtin_return_address(0)); \
		if (next)                                                     \
			next arguments;                                       \
	}

/* Kokkos keeps a number for each open kernel and each section, and that number is the region. */
#define DEFINE_KERNEL_CALLBACKS(kind)                                             \
	DEFINE_CALLBACK(kokkosp_begin_parallel_##kind,                            \
			(const char *label, uint32_t device, uint64_t *kernel),   \
			(label, device, kernel),                                  \
			begin_kernel(label, kernel, __builtin_return_address(0))) \
	DEFINE_CALLBACK(kokkosp_end_parallel_##kind, (uint64_t kernel), (kernel), \
			mark_end((int)kernel))

/* Only the address matters. It keeps Kokkos's stack of regions apart from those of NVTX. */
static const char region_stack;

static __attribute__((noinline)) int resolve_kernel(struct mark *mark, const void *caller)
{
	int saved_errno = errno, region;
	char *type = mark_name_demangle(mark->text, caller);

	if (type)
		note_once(
			"the labels of some Kokkos kernels",
			"some kernels have no label, so they are named by their C++ type, such as \"%.100s\"; fix: give each a label as its first argument",
			type);
	region = mark_resolve(mark, type ?: mark->text);
	free(type);
	errno = saved_errno;
	return region;
}

static void begin_kernel(const char *label, uint64_t *kernel, const void *caller)
{
	struct mark *mark = mark_find_string(NULL, label);
	int region = PERFVAR_ACQUIRE(mark->region);

	if (region == MARK_UNRESOLVED)
		region = resolve_kernel(mark, caller);
	*kernel = region;
	mark_begin(region);
}

DEFINE_KERNEL_CALLBACKS(for)
DEFINE_KERNEL_CALLBACKS(reduce)
DEFINE_KERNEL_CALLBACKS(scan)

DEFINE_CALLBACK(kokkosp_push_profile_region, (const char *label), (label),
		range_push(&region_stack, mark_find_string(NULL, label)))
DEFINE_CALLBACK(kokkosp_pop_profile_region, (void), (), range_pop(&region_stack))

DEFINE_CALLBACK(kokkosp_create_profile_section, (const char *label, uint32_t *section),
		(label, section), *section = mark_region(mark_find_string(NULL, label)))
DEFINE_CALLBACK(kokkosp_start_profile_section, (uint32_t section), (section),
		mark_begin((int)section))
DEFINE_CALLBACK(kokkosp_stop_profile_section, (uint32_t section), (section), mark_end((int)section))
