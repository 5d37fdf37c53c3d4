// SPDX-License-Identifier: MIT
/* The public functions for a thread's own counters. They choose a backend and dispatch to it. */

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "counters.h"
#include "mapping.h"
#include "pmc.h"
#include "process_safety.h"

_Static_assert(PERFVAR_MAX_COUNTERS / PERFVAR_MAX_CORE_TYPES >= PERFVAR_MAX_EVENTS,
	       "a set cannot hold every part");

int perfvar_counters_split(struct perfvar_counters *counters,
			   const struct perfvar_event_names *names,
			   int (*probe)(const struct perfvar_event *part),
			   struct perfvar_event parts[PERFVAR_MAX_COUNTERS])
{
	for (size_t i = 0; i < names->count; i++) {
		struct perfvar_event event;

		if (perfvar_event_parse(&event, names->items[i]))
			return -EINVAL;
		counters->parts_of[i] = perfvar_event_split(&event, probe,
							    &parts[counters->nr_parts]);
		counters->nr_parts += counters->parts_of[i];
	}
	counters->nr_events = names->count;
	return 0;
}

int perfvar_counters_keep_fd(struct perfvar_counters *counters, int fd)
{
	int err = fd < 0 ? fd :
			   perfvar_descriptor_keep(&counters->fds[counters->nr_fds], fd,
						   counters->is_budgeted);

	counters->nr_fds += !err;
	return err;
}

/*
 * Hybrid processors are excluded, since a thread that moves to a smaller core in the middle of a
 * read could name a counter that is not there.
 */
bool perfvar_parts_are_readable(const struct perfvar_event *parts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (parts[i].type == PERF_TYPE_SOFTWARE)
			return false;
	return PERFVAR_HAS_PMC && !perfvar_cores_differ();
}

static int open_nothing(struct perfvar_counters *counters, const struct perfvar_event_names *names)
{
	return 0;
}

static int read_nothing(const struct perfvar_counters *counters, struct perfvar_reading *parts)
{
	return 0;
}

static const struct perfvar_counter_backend no_backend = { "none", open_nothing, read_nothing,
							   NULL };

static const struct {
	const char *name;
	const struct perfvar_counter_backend *first;
	/* The backend to try if perf refuses the user. */
	const struct perfvar_counter_backend *second;
} choices[] = {
	{ "asm", &perfvar_perf_page_backend, &perfvar_module_backend },
	{ "perf_event_open", &perfvar_perf_read_backend, NULL },
	{ "papi_read", &perfvar_papi_backend, NULL },
	{ "none", &no_backend, NULL },
};

static int list_names(struct perfvar_event_names *names, const char *text)
{
	names->count = 0;
	while (*(text += strspn(text, PERFVAR_EVENT_SEPARATORS))) {
		size_t length = strcspn(text, PERFVAR_EVENT_SEPARATORS);

		if (names->count == PERFVAR_MAX_EVENTS)
			return -E2BIG;
		if (length >= sizeof(*names->items))
			return -EINVAL;
		snprintf(names->items[names->count++], length + 1, "%s", text);
		text += length;
	}
	return names->count ? 0 : -EINVAL;
}

static void destroy(struct perfvar_counters *counters)
{
	if (counters->owner->thread && counters->backend->close)
		counters->backend->close(counters);
	while (counters->nr_fds)
		perfvar_descriptor_close(&counters->fds[--counters->nr_fds]);
	perfvar_unmap_wiped(counters->owner, sizeof(*counters));
}

static int open_with(struct perfvar_counters **result,
		     const struct perfvar_counter_backend *backend,
		     const struct perfvar_event_names *names, bool is_budgeted)
{
	struct perfvar_counters_owner *owner = perfvar_map_wiped(sizeof(struct perfvar_counters));
	struct perfvar_counters *counters;
	int err;

	if (!owner)
		return -errno;

	owner->thread = &perfvar_this_thread;
	counters = perfvar_after_wiped(owner);
	counters->owner = owner;
	counters->backend = backend;
	counters->is_budgeted = is_budgeted;

	err = backend->open(counters, names);
	if (err) {
		destroy(counters);
		return err;
	}
	*result = counters;
	return (int)counters->nr_events;
}

static int open_choice(struct perfvar_counters **counters, size_t choice,
		       const struct perfvar_event_names *names, bool is_budgeted)
{
	int result = open_with(counters, choices[choice].first, names, is_budgeted);

	if (!choices[choice].second || !perfvar_perf_refuses(result))
		return result;
	if (access(PERFVAR_DEVICE_PATH, F_OK))
		return result;
	return open_with(counters, choices[choice].second, names, is_budgeted);
}

static int open_named(struct perfvar_counters **counters, const char *events, const char *backend,
		      bool is_budgeted)
{
	struct perfvar_event_names names;
	struct perfvar_caller_state caller;
	size_t choice = 0;
	int result;

	*counters = NULL;
	while (backend && strcmp(backend, choices[choice].name) != 0)
		if (++choice == ARRAY_SIZE(choices))
			return -EINVAL;

	caller = perfvar_save_caller_state();
	result = list_names(&names, events ?: "") ?:
			 open_choice(counters, choice, &names, is_budgeted);
	perfvar_restore_caller_state(caller);
	return result;
}

int perfvar_counters_open(struct perfvar_counters **counters, const char *events,
			  const char *backend)
{
	return open_named(counters, events, backend, false);
}

int perfvar_counters_open_budgeted(struct perfvar_counters **counters, const char *events,
				   const char *backend)
{
	return open_named(counters, events, backend, true);
}

void perfvar_counters_close(struct perfvar_counters *counters)
{
	struct perfvar_caller_state caller = perfvar_save_caller_state();

	if (counters)
		destroy(counters);
	perfvar_restore_caller_state(caller);
}

static __attribute__((noinline)) int read_slowly(const struct perfvar_counters *counters,
						 struct perfvar_reading *readings)
{
	struct perfvar_reading parts[PERFVAR_MAX_COUNTERS];
	const struct perfvar_reading *next = parts;
	int saved_errno = errno;
	int err = counters->backend->read(counters, parts);

	errno = saved_errno;
	for (size_t i = 0; !err && i < counters->nr_events; i++) {
		readings[i] = perfvar_reading_join(next, counters->parts_of[i]);
		next += counters->parts_of[i];
	}
	return err;
}

int perfvar_counters_read(const struct perfvar_counters *counters, struct perfvar_reading *readings)
{
	if (PERFVAR_RARELY(counters->owner->thread != &perfvar_this_thread))
		return -ESRCH;
	/* Events that can be read directly have one part each. */
	if (counters->read_directly && counters->read_directly(counters, readings))
		return 0;
	return read_slowly(counters, readings);
}

const char *perfvar_counters_source(const struct perfvar_counters *counters)
{
	return counters->backend->source;
}

struct perfvar_reading perfvar_reading_between(struct perfvar_reading begin,
					       struct perfvar_reading end)
{
	/* The time without a counter is exact. The two times themselves may be a little late. */
	int64_t lost_ns =
		(int64_t)(end.enabled_ns - end.running_ns - begin.enabled_ns + begin.running_ns);
	int64_t running_ns = (int64_t)(end.running_ns - begin.running_ns);
	struct perfvar_reading between = { .value = end.value - begin.value };

	between.running_ns = running_ns > 0 ? running_ns : 0;
	between.enabled_ns = between.running_ns + (lost_ns > 0 ? lost_ns : 0);
	return between;
}

double perfvar_reading_coverage(struct perfvar_reading reading)
{
	if (reading.running_ns >= reading.enabled_ns)
		return 1;
	return (double)reading.running_ns / (double)reading.enabled_ns;
}

uint64_t perfvar_reading_scaled(struct perfvar_reading reading)
{
	if (!reading.running_ns || reading.running_ns >= reading.enabled_ns)
		return reading.value;
	return (__uint128_t)reading.value * reading.enabled_ns / reading.running_ns;
}
