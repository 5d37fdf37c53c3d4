// SPDX-License-Identifier: MIT
/* The backend that gets counters from PAPI, which is loaded on demand and not needed to build. */

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "counters.h"
#include "loader.h"
#include "process_safety.h"
#include "timers.h"

/* These values are from papi.h, where they have been the same since version 3. */
#define PAPI_OK 0
#define PAPI_NULL (-1)
#define PAPI_EINVAL (-1)
#define PAPI_ENOMEM (-2)
#define PAPI_ENOEVNT (-7)
#define PAPI_ECNFLCT (-8)
#define PAPI_EISRUN (-10)
#define PAPI_EPERM (-15)
#define PAPI_ECOUNT (-23)

/* The versions to try. Both the library's file name and PAPI_library_init() need the version. */
#define NEWEST_MAJOR 9
#define OLDEST_MAJOR 5
#define LAST_MINOR 9

static struct papi_functions {
	void *library;
	int (*library_init)(int version);
	int (*thread_init)(pthread_t (*identify)(void));
	long long (*get_real_nsec)(void);
	int (*create_eventset)(int *set);
	int (*add_named_event)(int set, const char *name);
	int (*start)(int set);
	int (*read)(int set, long long *values);
	int (*stop)(int set, long long *values);
	int (*cleanup_eventset)(int set);
	int (*destroy_eventset)(int *set);
} papi;

#define RESOLVE(library, name) (papi.name = perfvar_find_symbol(library, "PAPI_" #name))

static bool resolve(void *library)
{
	papi.library = library;
	return RESOLVE(library, library_init) && RESOLVE(library, get_real_nsec) &&
	       RESOLVE(library, thread_init) && RESOLVE(library, create_eventset) &&
	       RESOLVE(library, add_named_event) && RESOLVE(library, start) &&
	       RESOLVE(library, read) && RESOLVE(library, stop) &&
	       RESOLVE(library, cleanup_eventset) && RESOLVE(library, destroy_eventset);
}

/* Loads PAPI, preferring a copy that the program has loaded itself. */
static bool load(void)
{
	char name[32];

	if (papi.destroy_eventset)
		return true;
	if (resolve(perfvar_load_library(NULL)) || resolve(perfvar_load_library("libpapi.so")))
		return true;

	for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
		for (int minor = LAST_MINOR; minor >= 0; minor--) {
			snprintf(name, sizeof(name), "libpapi.so.%d.%d", major, minor);
			if (resolve(perfvar_load_library(name)))
				return true;
		}
	}
	return false;
}

/* Initialises PAPI. Doing so again is quick, and is needed after a fork. */
static int initialise(void)
{
	if (!load())
		return -ELIBACC;

	for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
		for (int minor = LAST_MINOR; minor >= 0; minor--) {
			int result = papi.library_init(major << 24 | minor << 16);

			if (result == PAPI_EINVAL)
				continue;
			if (result < 0)
				return -EIO;
			/* This fails harmlessly if the program has called it already. */
			papi.thread_init(pthread_self);
			return 0;
		}
	}
	return -ELIBBAD;
}

void *perfvar_papi_library(void)
{
	int err;

	perfvar_lock();
	err = initialise();
	perfvar_unlock();
	return err ? NULL : papi.library;
}

bool perfvar_papi_open_timer(void)
{
	if (!perfvar_papi_library())
		return false;
	perfvar_timer_calls.papi_get_real_nsec = papi.get_real_nsec;
	return true;
}

static int to_errno(int result)
{
	switch (result) {
	case PAPI_OK:
		return 0;
	case PAPI_ENOMEM:
		return -ENOMEM;
	case PAPI_ENOEVNT:
		return -ENOENT;
	case PAPI_ECNFLCT:
	case PAPI_ECOUNT:
	case PAPI_EISRUN:
		return -EBUSY;
	case PAPI_EPERM:
		return -EACCES;
	default:
		return -EIO;
	}
}

/* A name that perfvar does not know is passed on unchanged, as one of PAPI's own. */
static int add_event(int set, const char *name)
{
	char native[2 * PERFVAR_EVENT_NAME_SIZE];
	struct perfvar_event event;
	size_t length;

	if (perfvar_event_parse(&event, name))
		return to_errno(papi.add_named_event(set, name));

	if (event.type == PERF_TYPE_RAW)
		length = snprintf(native, sizeof(native), "perf_raw::r%llx", event.config);
	else
		length = snprintf(native, sizeof(native), "perf::%s",
				  perfvar_event_perf_name(&event));
	snprintf(native + length, sizeof(native) - length, ":u=%d:k=%d",
		 !(event.flags & PERFVAR_EVENT_EXCLUDE_USER),
		 !(event.flags & PERFVAR_EVENT_EXCLUDE_KERNEL));
	return to_errno(papi.add_named_event(set, native));
}

static int open_set(struct perfvar_counters *counters, const struct perfvar_event_names *names)
{
	int err;

	counters->papi.set = PAPI_NULL;
	/* PAPI opens a descriptor for each event, below the program's limit. */
	if (counters->is_budgeted) {
		if (!perfvar_descriptor_budget_take(names->count))
			return -EMFILE;
		counters->papi.nr_budgeted = names->count;
	}

	perfvar_lock();
	err = initialise();
	perfvar_unlock();
	if (!err)
		err = to_errno(papi.create_eventset(&counters->papi.set));

	for (size_t i = 0; !err && i < names->count; i++) {
		err = add_event(counters->papi.set, names->items[i]);
		counters->parts_of[i] = 1;
	}
	counters->nr_events = names->count;
	counters->nr_parts = names->count;
	return err ?: to_errno(papi.start(counters->papi.set));
}

/* PAPI reports no enabled or running times, but it does not multiplex a set that it accepts. */
static int read_set(const struct perfvar_counters *counters, struct perfvar_reading *parts)
{
	long long values[PERFVAR_MAX_EVENTS];
	int err = to_errno(papi.read(counters->papi.set, values));

	for (size_t i = 0; !err && i < counters->nr_parts; i++)
		parts[i] = (struct perfvar_reading){ .value = values[i] };
	return err;
}

static void close_set(struct perfvar_counters *counters)
{
	long long values[PERFVAR_MAX_EVENTS];

	perfvar_descriptor_budget_return(counters->papi.nr_budgeted);
	if (counters->papi.set == PAPI_NULL)
		return;
	papi.stop(counters->papi.set, values);
	papi.cleanup_eventset(counters->papi.set);
	papi.destroy_eventset(&counters->papi.set);
}

const struct perfvar_counter_backend perfvar_papi_backend = { "papi", open_set, read_set,
							      close_set };
