/* SPDX-License-Identifier: MIT */
/*
 * libperfvar: time every call of a code region, and read a fast clock.
 *
 *	int id = perfvar_region("solve");
 *
 *	perfvar_begin(id);
 *	solve();
 *	perfvar_end(id);
 *
 * Regions are recorded under "perfvar run" and do nothing otherwise. The library
 * never prints, exits or handles a signal, keeps no descriptor open, and leaves
 * errno alone. Every function is safe in threads and across fork; none is safe
 * in a signal handler.
 */
#ifndef PERFVAR_H
#define PERFVAR_H

#include <stdint.h>

#define PERFVAR_MAX_REGIONS 4096
#define PERFVAR_MAX_NAME_LENGTH 255
#define PERFVAR_MAX_DEPTH 1024

#define PERFVAR_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/**
 * perfvar_region() - find or create a region
 * @name: any text, which is copied
 *
 * Return: an id for all threads of this process and its forked children, the
 * same for the same name. -EINVAL for a null or empty name, -ENAMETOOLONG past
 * PERFVAR_MAX_NAME_LENGTH bytes, -ENOSPC past PERFVAR_MAX_REGIONS names. It is
 * harmless to use an error as an id: the report mentions such calls.
 */
PERFVAR_API int perfvar_region(const char *name);

/**
 * perfvar_begin() - start a call of a region
 * @id: from perfvar_region()
 *
 * Calls may nest, recurse and overlap, up to PERFVAR_MAX_DEPTH at once in a
 * thread. A thread's first call sets up its ring before it reads the clock.
 */
PERFVAR_API void perfvar_begin(int id);

/**
 * perfvar_end() - finish this thread's latest open call of a region
 * @id: as given to perfvar_begin()
 */
PERFVAR_API void perfvar_end(int id);

/**
 * perfvar_now_ns() - read the time
 *
 * The read is not ordered against the instructions around it: it is for
 * timestamps, not for timing a few instructions.
 *
 * Return: nanoseconds of CLOCK_MONOTONIC_RAW in this time namespace.
 */
PERFVAR_API uint64_t perfvar_now_ns(void);

/**
 * perfvar_clock_name() - tell what perfvar_now_ns() reads at present
 *
 * Return: a static string: "module", "calibrated" or "clock_gettime".
 */
PERFVAR_API const char *perfvar_clock_name(void);

#include <perfvar/inline.h>

#ifdef __cplusplus
}
#endif

#endif /* PERFVAR_H */
