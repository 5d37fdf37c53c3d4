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
 * A region is a named piece of code, and a call is one pass through it. Calls are
 * recorded under "perfvar run", and cost almost nothing otherwise. The library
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

/*
 * Binds a function when the program is loaded. The loader would otherwise look it up at its first
 * use, and that time would count towards the first call of a region.
 */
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
 * Return: the region's id, which is valid in all threads of this process and in
 * its forked children. The same name always gives the same id. The errors are
 * -EINVAL for a null or empty name, -ENAMETOOLONG for a name of more than
 * PERFVAR_MAX_NAME_LENGTH bytes, and -ENOSPC after PERFVAR_MAX_REGIONS names.
 * Using an error as an id is harmless, and the report mentions such calls.
 */
PERFVAR_API int perfvar_region(const char *name);

/**
 * perfvar_begin() - start a call of a region
 * @id: from perfvar_region()
 *
 * Calls may nest, recurse and overlap, up to PERFVAR_MAX_DEPTH at once in a
 * thread. A thread's first call sets up its buffer, and does so before it reads
 * the clock.
 */
PERFVAR_API void perfvar_begin(int id);

/**
 * perfvar_end() - finish this thread's latest open call of a region
 * @id: as given to perfvar_begin()
 */
PERFVAR_API PERFVAR_BOUND_EARLY void perfvar_end(int id);

/**
 * perfvar_cancel() - drop this thread's latest open call of a region
 * @id: as given to perfvar_begin()
 *
 * Use this in place of perfvar_end() for a call that should not be recorded, such
 * as one that has failed. The call leaves no row and is not counted.
 */
PERFVAR_API void perfvar_cancel(int id);

/**
 * perfvar_now_ns() - read the time
 *
 * The read is not ordered against the instructions around it: use it for
 * timestamps, not for timing a few instructions.
 *
 * Return: nanoseconds of CLOCK_MONOTONIC_RAW in this time namespace.
 */
PERFVAR_API uint64_t perfvar_now_ns(void);

/**
 * perfvar_clock_name() - tell what perfvar_now_ns() reads at present
 *
 * Return: a static string. "module" is the cycle counter with the kernel module's
 * conversion, "calibrated" is the cycle counter with the library's own, and
 * "clock_gettime" is the system clock.
 */
PERFVAR_API const char *perfvar_clock_name(void);

struct perfvar_counters;

/**
 * struct perfvar_reading - an event's count, not scaled
 * @value: what was counted
 * @enabled_ns: how long the thread has been on a CPU
 * @running_ns: for how much of that the event had a counter
 *
 * The two times differ if the kernel had to multiplex the event with others, and
 * serve only for scaling the value. While they are equal they may be out of date,
 * and the PAPI backend leaves them zero.
 */
struct perfvar_reading {
	uint64_t value;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/**
 * perfvar_counters_open() - start to count events of the calling thread
 * @counters: gets the set, to give to perfvar_counters_close(); null on failure
 * @events: up to PERFVAR_MAX_EVENTS names as for "perfvar run -e", with commas.
 *	They count user and kernel mode, unless they end in ":u" or ":k".
 * @backend: how to count, or null for "asm"
 *
 * The backends are:
 *	"asm"		   Reads the hardware from user mode, or by a system call
 *			   when that cannot be done. It uses perf if perf allows the
 *			   caller, and otherwise the kernel module.
 *	"perf_event_open"  Makes a read() for each event.
 *	"papi_read"	   Uses PAPI, and also takes PAPI's own event names.
 *	"none"		   Gives a set with no events.
 *
 * The set follows the thread from CPU to CPU, and ends at exec. Its descriptors
 * are numbered above the soft limit on open files if the hard limit leaves room.
 *
 * Return: the number of events. -EINVAL for an unknown name or backend, -E2BIG for
 * too many events, -ENOENT if the machine lacks one, -EACCES if the caller may not
 * count one (perf_event_paranoid=2 allows only names with ":u"), -ELIBACC if PAPI
 * cannot be loaded, -EBUSY if PAPI cannot count the events together, or another
 * error of perf_event_open(2).
 */
PERFVAR_API int perfvar_counters_open(struct perfvar_counters **counters, const char *events,
				      const char *backend);

/**
 * perfvar_counters_read() - read a set, in the thread that opened it
 * @counters: from perfvar_counters_open()
 * @readings: gets one reading for each event, in the order of their names
 *
 * Return: 0, -ESRCH in another thread or a forked child, -EBADF if the program has
 * closed the set's descriptors, or the error of a system call.
 */
PERFVAR_API int perfvar_counters_read(const struct perfvar_counters *counters,
				      struct perfvar_reading *readings);

/* Returns what counts the set's events, as a static string: "perf", "module", "papi" or "none". */
PERFVAR_API const char *perfvar_counters_source(const struct perfvar_counters *counters);

/* Stops and frees a set. @counters may be null. A forked child may close its copy of a set. */
PERFVAR_API void perfvar_counters_close(struct perfvar_counters *counters);

/* Returns what an event counted, and for how long, between its readings @begin and @end. */
PERFVAR_API struct perfvar_reading perfvar_reading_between(struct perfvar_reading begin,
							   struct perfvar_reading end);

/*
 * Returns the share of the enabled time in which the event had a counter, from 0 to 1. At 0 the
 * event was never counted, and the reading's value means nothing.
 */
PERFVAR_API double perfvar_reading_coverage(struct perfvar_reading reading);

/* Returns the reading's value, scaled up to the whole enabled time if the event was multiplexed. */
PERFVAR_API uint64_t perfvar_reading_scaled(struct perfvar_reading reading);

#include <perfvar/inline.h>

#ifdef __cplusplus
}
#endif

#ifdef PERFVAR_TIMER
#include <perfvar/timers.h>
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {

/* <perfvar/timers.h> has not defined these yet if the program includes it before this header. */
#if defined(PERFVAR_TIMER) && !defined(PERFVAR_CHOSEN)
extern "C" {
static inline void perfvar_begin_chosen(int id);
static inline void perfvar_end_chosen(int id);
}
#undef perfvar_begin
#undef perfvar_end
#define perfvar_begin(id) perfvar_begin_chosen(id)
#define perfvar_end(id) perfvar_end_chosen(id)
#endif

/*
 * Times a call of a region for as long as the object lives, however its scope is left. The region
 * is given by its id, or by a name that is looked up each time. The members are always inlined, so
 * the files of one program may choose different timers.
 */
class perfvar_scope
{
public:
	PERFVAR_ALWAYS explicit perfvar_scope(int id) noexcept : region_(id)
	{
		perfvar_begin(region_);
	}

	PERFVAR_ALWAYS explicit perfvar_scope(const char *name) noexcept
	    : region_(perfvar_region(name))
	{
		perfvar_begin(region_);
	}

	PERFVAR_ALWAYS ~perfvar_scope()
	{
		perfvar_end(region_);
	}

	perfvar_scope(const perfvar_scope &) = delete;
	perfvar_scope &operator=(const perfvar_scope &) = delete;

private:
	const int region_;
};
}

/*
 * Times the rest of the enclosing block. @name is looked up only once, so it must be a constant,
 * such as a string literal or __func__.
 */
#define PERFVAR_SCOPE(name) PERFVAR_SCOPE_AT(name, __LINE__)
#define PERFVAR_SCOPE_AT(name, line) PERFVAR_SCOPE_DECLARE(name, line)
#define PERFVAR_SCOPE_DECLARE(name, line)                                         \
	constexpr const char *perfvar_name_##line = name;                         \
	static const int perfvar_id_##line = perfvar_region(perfvar_name_##line); \
	const perfvar_scope perfvar_scope_##line(perfvar_id_##line)
#endif /* __cplusplus */

#endif /* PERFVAR_H */
