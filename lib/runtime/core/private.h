/* SPDX-License-Identifier: MIT */
/* What libperfvar.so exports for our own adapters alone. None of it is an ABI. */
#ifndef PERFVAR_RUNTIME_CORE_PRIVATE_H
#define PERFVAR_RUNTIME_CORE_PRIVATE_H

#include <perfvar.h>

/*
 * Finds this thread's open call of the region @id that has @nr_later open calls of the same region
 * after it, and makes it the latest. perfvar_end() or perfvar_cancel() then applies to that call.
 */
PERFVAR_API void perfvar_raise_call(int id, unsigned int nr_later);

#endif /* PERFVAR_RUNTIME_CORE_PRIVATE_H */
