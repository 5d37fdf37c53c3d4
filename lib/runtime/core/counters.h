/* SPDX-License-Identifier: MIT */
/* What the backends behind perfvar_counters_open() share. */
#ifndef PERFVAR_RUNTIME_CORE_COUNTERS_H
#define PERFVAR_RUNTIME_CORE_COUNTERS_H

#include <perfvar/thread_page.h>

#include "core_types.h"
#include "descriptor.h"

/* On a page that the kernel wipes in a forked child. */
struct perfvar_counters_owner {
	/* The address of the opening thread's perfvar_this_thread. */
	const void *thread;
};

struct perfvar_counters {
	const struct perfvar_counter_backend *backend;
	/* Fills a reading for each part, or fails. Null if only system calls will do. */
	bool (*read_directly)(const struct perfvar_counters *counters,
			      struct perfvar_reading *parts);
	struct perfvar_counters_owner *owner;

	size_t nr_events;
	size_t nr_parts;
	uint8_t parts_of[PERFVAR_MAX_EVENTS];

	/* Only the first is in use if the module counts. */
	struct perfvar_descriptor fds[PERFVAR_MAX_COUNTERS];
	size_t nr_fds;
	bool is_rationed;
	union {
		const struct perf_event_mmap_page *perf_pages[PERFVAR_MAX_COUNTERS];
		struct {
			const struct perfvar_thread_page *page;
			uint64_t namespace_offset_ns;
		} module;
		struct {
			int set;
			unsigned int ration;
		} papi;
	};
};

struct perfvar_event_names {
	char items[PERFVAR_MAX_EVENTS][PERFVAR_EVENT_NAME_SIZE];
	size_t count;
};

/* All return zero or a negative errno. */
struct perfvar_counter_backend {
	const char *source;
	/* After a failure, close() is called all the same. */
	int (*open)(struct perfvar_counters *counters, const struct perfvar_event_names *names);
	int (*read)(const struct perfvar_counters *counters, struct perfvar_reading *parts);
	/* Undoes all but the descriptors. It is not called in a forked child. */
	void (*close)(struct perfvar_counters *counters);
};

extern const struct perfvar_counter_backend perfvar_perf_read_backend;
extern const struct perfvar_counter_backend perfvar_perf_page_backend;
extern const struct perfvar_counter_backend perfvar_module_backend;
extern const struct perfvar_counter_backend perfvar_papi_backend;

/* Like perfvar_counters_open(), for counters that the program did not ask for itself. */
int perfvar_counters_open_rationed(struct perfvar_counters **counters, const char *events,
				   const char *backend);

/* Initialised, or null. */
void *perfvar_papi_library(void);

/* Initialises PAPI, and gives perfvar_timer_calls its timer. Returns false if it cannot. */
bool perfvar_papi_open_timer(void);

/* Sets the numbers of events and parts. */
int perfvar_counters_split(struct perfvar_counters *counters,
			   const struct perfvar_event_names *names,
			   int (*probe)(const struct perfvar_event *part),
			   struct perfvar_event parts[PERFVAR_MAX_COUNTERS]);

/* Takes over @fd, or passes on the error that it holds. */
int perfvar_counters_keep_fd(struct perfvar_counters *counters, int fd);

/* Whether the hardware counters can be read from user mode without risk of a signal. */
bool perfvar_parts_are_readable(const struct perfvar_event *parts, size_t count);

#endif /* PERFVAR_RUNTIME_CORE_COUNTERS_H */
