/* SPDX-License-Identifier: MIT */
/* What libperfvar.so exports for our own adapters alone. None of it is an ABI. */
#ifndef PERFVAR_RUNTIME_CORE_PRIVATE_H
#define PERFVAR_RUNTIME_CORE_PRIVATE_H

#include <perfvar.h>

/*
 * This is above zero while the thread holds the library's lock or is in another of its slow paths.
 * A function that is called from there must not be timed, since the library is not reentrant.
 */
PERFVAR_API extern __thread unsigned int perfvar_slow_path_depth
	__attribute__((tls_model("initial-exec")));

/*
 * Finds this thread's open call of the region @id that has @nr_later open calls of the same region
 * after it, and makes it the latest. perfvar_end() or perfvar_cancel() then applies to that call.
 */
PERFVAR_API void perfvar_raise_call(int id, unsigned int nr_later);

/*
 * Starts a wait, of which a thread may have one at a time. A wait is a call whose time, noise and
 * counts are taken out of one call around it, so that this one measures only the work. The system's
 * clock times a wait, whatever timer was chosen.
 */
PERFVAR_API void perfvar_wait_begin(void);

/*
 * Finishes the wait as a call of the region @id, and takes it out of the open call of the region
 * @outer_id if there is one. A caller that learns of the end only later passes the time since then
 * in @ago_ns. The noise and counts since the begin are then divided in proportion to the time.
 */
PERFVAR_API void perfvar_wait_end(int id, int outer_id, uint64_t ago_ns);

/* Drops the wait, which leaves no row and is taken out of nothing. */
PERFVAR_API void perfvar_wait_cancel(void);

#endif /* PERFVAR_RUNTIME_CORE_PRIVATE_H */
