/* SPDX-License-Identifier: MIT */
/*
 * libperfvar: time every call of a code region, and read a fast clock and counters.
 *
 *	int id = perfvar_region("solve");
 *
 *	perfvar_begin(id);
 *	solve();
 *	perfvar_end(id);
 *
 * Regions are recorded under "perfvar run" and do nothing otherwise. The library
 * never prints, exits or handles a signal, keeps descriptors open only for
 * counters, and leaves errno alone. Every function is safe in threads and across
 * fork; none is safe in a signal handler.
 */
#ifndef PERFVAR_H
#define PERFVAR_H

#include <stdint.h>

#define PERFVAR_MAX_REGIONS 4096
#define PERFVAR_MAX_NAME_LENGTH 255
#define PERFVAR_MAX_DEPTH 1024
#define PERFVAR_MAX_EVENTS 16

#define PERFVAR_API __attribute__((visibility("default")))

/* The loader would otherwise look such a function up at its first use, which is inside a call. */
#ifdef __has_attribute
#if __has_attribute(noplt)
#define PERFVAR_BOUND_EARLY __attribute__((noplt))
#endif
#endif
#ifndef PERFVAR_BOUND_EARLY
#define PERFVAR_BOUND_EARLY
#endif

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
PERFVAR_API PERFVAR_BOUND_EARLY void perfvar_end(int id);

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

struct perfvar_counters;

/**
 * struct perfvar_reading - an event's count, not scaled
 * @value: what was counted
 * @enabled_ns: how long the thread has been on a CPU
 * @running_ns: for how much of that the event had a counter
 *
 * The times are for scaling. They may lag while they are equal, and PAPI leaves
 * them zero.
 */
struct perfvar_reading {
	uint64_t value;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/**
 * perfvar_counters_open() - start to count events of the calling thread
 * @counters: gets the set, to give to perfvar_counters_close(); null on failure
 * @events: up to PERFVAR_MAX_EVENTS names of "perfvar run -e", between commas.
 *	They count user and kernel mode, unless they end in ":u" or ":k".
 * @backend: "asm" or null: read the hardware from user mode, through perf's page
 *	if perf allows the caller, else through the module's; and make a system
 *	call when that cannot be done. "perf_event_open": a read() for each event.
 *	"papi_read": PAPI, which also takes its own names. "none": no events.
 *
 * The set follows the thread from CPU to CPU, and ends at exec. Its descriptors
 * are numbered above the soft limit on open files if the hard limit leaves room.
 *
 * Return: the number of events. -EINVAL for an unknown name or backend, -E2BIG for
 * too many, -ENOENT if the machine lacks one, -EACCES if it is not allowed (at
 * perf_event_paranoid=2, ":u" is), -ELIBACC without PAPI, -EBUSY if PAPI cannot
 * count them together, or another error of perf_event_open(2).
 */
PERFVAR_API int perfvar_counters_open(struct perfvar_counters **counters, const char *events,
				      const char *backend);

/**
 * perfvar_counters_read() - read a set, in the thread that opened it
 * @counters: from perfvar_counters_open()
 * @readings: room for one for each event
 *
 * Return: 0, -ESRCH in another thread or a forked child, -EBADF if the program has
 * closed the set's descriptors, or the error of a system call.
 */
PERFVAR_API int perfvar_counters_read(const struct perfvar_counters *counters,
				      struct perfvar_reading *readings);

/* Returns a static string: "perf", "module", "papi" or "none". */
PERFVAR_API const char *perfvar_counters_source(const struct perfvar_counters *counters);

/* @counters may be null. A forked child may close its copy. */
PERFVAR_API void perfvar_counters_close(struct perfvar_counters *counters);

/* What an event counted between two of its readings. */
PERFVAR_API struct perfvar_reading perfvar_reading_between(struct perfvar_reading begin,
							   struct perfvar_reading end);

/* The share of the time that was counted. At zero, the value says nothing. */
PERFVAR_API double perfvar_reading_coverage(struct perfvar_reading reading);

/* The value, scaled up to the whole time if the event was multiplexed. */
PERFVAR_API uint64_t perfvar_reading_scaled(struct perfvar_reading reading);

#include <perfvar/inline.h>

#ifdef __cplusplus
}
#endif

#ifdef PERFVAR_TIMER
#include <perfvar/timers.h>
#endif

#endif /* PERFVAR_H */
