/* SPDX-License-Identifier: MIT */
/*
 * The interface between perfvar_counters_open() and its backends: perf, the module and PAPI. On a
 * hybrid processor an event has several parts; see core_types.h.
 */
#ifndef PERFVAR_RUNTIME_CORE_COUNTERS_H
#define PERFVAR_RUNTIME_CORE_COUNTERS_H

#include <perfvar/thread_page.h>

#include "core_types.h"
#include "descriptor.h"

/* This lives on a page that the kernel wipes in a forked child, so that a child owns no set. */
struct perfvar_counters_owner {
	/* The address of the opening thread's perfvar_this_thread. */
	const void *thread;
};

struct perfvar_counters {
	const struct perfvar_counter_backend *backend;
	/*
	 * Reads each part without a system call, and returns false if it cannot do so just now. The
	 * pointer is null if the set can be read only by system calls.
	 */
	bool (*read_directly)(const struct perfvar_counters *counters,
			      struct perfvar_reading *parts);
	struct perfvar_counters_owner *owner;

	size_t nr_events;
	size_t nr_parts;
	/* The number of parts of each event. */
	uint8_t parts_of[PERFVAR_MAX_EVENTS];

	/* perf needs a descriptor for each part. The module needs only one. */
	struct perfvar_descriptor fds[PERFVAR_MAX_COUNTERS];
	size_t nr_fds;
	/* True if the descriptors count against the budget of descriptor.h. */
	bool is_budgeted;
	union {
		const struct perf_event_mmap_page *perf_pages[PERFVAR_MAX_COUNTERS];
		struct {
			const struct perfvar_thread_page *page;
			uint64_t namespace_offset_ns;
		} module;
		struct {
			int set;
			unsigned int nr_budgeted;
		} papi;
	};
};

struct perfvar_event_names {
	char items[PERFVAR_MAX_EVENTS][PERFVAR_EVENT_NAME_SIZE];
	size_t count;
};

/* A source of counts. The functions that return an int return 0 or a negative errno. */
struct perfvar_counter_backend {
	const char *source;
	/* If open() fails, close() is still called. */
	int (*open)(struct perfvar_counters *counters, const struct perfvar_event_names *names);
	int (*read)(const struct perfvar_counters *counters, struct perfvar_reading *parts);
	/* Releases everything but the descriptors. A forked child does not call this. */
	void (*close)(struct perfvar_counters *counters);
};

extern const struct perfvar_counter_backend perfvar_perf_read_backend;
extern const struct perfvar_counter_backend perfvar_perf_page_backend;
extern const struct perfvar_counter_backend perfvar_module_backend;
extern const struct perfvar_counter_backend perfvar_papi_backend;

/*
 * Like perfvar_counters_open(), for counters that the program did not ask for itself. Their
 * descriptors count against the budget of descriptor.h.
 */
int perfvar_counters_open_budgeted(struct perfvar_counters **counters, const char *events,
				   const char *backend);

/* Loads and initialises PAPI. Returns the library's handle, or null on failure. */
void *perfvar_papi_library(void);

/* Initialises PAPI, and gives perfvar_timer_calls its timer. Returns false if it cannot. */
bool perfvar_papi_open_timer(void);

/*
 * Parses @names, splits the events into @parts, and stores the numbers of events and parts in
 * @counters. Returns 0, or -EINVAL for an unknown name.
 */
int perfvar_counters_split(struct perfvar_counters *counters,
			   const struct perfvar_event_names *names,
			   int (*probe)(const struct perfvar_event *part),
			   struct perfvar_event parts[PERFVAR_MAX_COUNTERS]);

/* Adds @fd to the set, which then owns it. Returns 0 or a negative errno, such as @fd itself. */
int perfvar_counters_keep_fd(struct perfvar_counters *counters, int fd);

/* Returns whether these counters can be read from user mode without the risk of a signal. */
bool perfvar_parts_are_readable(const struct perfvar_event *parts, size_t count);

#endif /* PERFVAR_RUNTIME_CORE_COUNTERS_H */
