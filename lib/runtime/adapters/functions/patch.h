/* SPDX-License-Identifier: MIT */
/* Carries out the plan for one object. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_PATCH_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_PATCH_H

#include <link.h>

#include "runtime/adapters/functions/objects.h"
#include "runtime/adapters/functions/plan.h"

struct mapping {
	void *start;
	size_t size;
};

/* Returns the range that the executable segments of @object span. */
struct address_range patch_code_range(const struct dl_phdr_info *object);

/*
 * Patches the functions of @plan, and says in @statuses how that went. No other thread may be
 * running the object's code. Returns the memory of the stubs and hooks, if there is any. That
 * memory and the plan must stay mapped for as long as the object does.
 */
struct mapping patch_object(const struct dl_phdr_info *object, const struct plan *plan,
			    struct function_status *statuses);

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_PATCH_H */
