// SPDX-License-Identifier: MIT
/* The backend that gets counters from the module, for a user whom perf refuses. */

#include <errno.h>

#include "counters.h"
#include "device.h"
#include "pmc.h"
#include "system_clock.h"

static bool read_page(const struct perfvar_counters *counters, struct perfvar_reading *parts)
{
	const struct perfvar_thread_page *page = counters->module.page;
	const struct perfvar_reading *end = parts + counters->nr_parts;
	uint32_t sequence;

	do {
		const struct perfvar_counter_state *state = page->counters;
		struct perfvar_reading *part = parts;
		uint64_t now_ns;

		sequence = PERFVAR_LOAD(page->sequence);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		now_ns = perfvar_now_ns() - counters->module.namespace_offset_ns;
		do {
			uint32_t index = PERFVAR_LOAD(state->index);

			if (!index)
				return false;

			part->value = ((perfvar_pmc(index - 1) - state->base) & state->mask) +
				      state->offset;
			part->enabled_ns = state->enabled_ns + (now_ns - state->time_ns);
			part->running_ns = state->running_ns + (now_ns - state->time_ns);
			state++;
		} while (++part < end);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (PERFVAR_RARELY(PERFVAR_LOAD(page->sequence) != sequence));
	return true;
}

/* Maps the thread's page. If that fails, each read is a system call. */
static void map_page(struct perfvar_counters *counters)
{
	struct perfvar_watch_request watch = { sizeof(watch), PERFVAR_WATCH_COUNTERS };

	if (perfvar_device_map(counters->fds[0].fd, PERFVAR_MMAP_THREAD_PAGE,
			       PERFVAR_IOC_WATCH_THREAD, &watch,
			       (const void **)&counters->module.page))
		return;

	counters->module.namespace_offset_ns = perfvar_namespace_offset_ns();
	counters->read_directly = read_page;
	/* The first reading of the clock maps a page, so take it outside any measurement. */
	perfvar_now_ns();
}

static int open_set(struct perfvar_counters *counters, const struct perfvar_event_names *names)
{
	struct perfvar_counters_request request = { 0 };
	struct perfvar_event parts[PERFVAR_MAX_COUNTERS];
	int err;

	err = perfvar_counters_split(counters, names, perfvar_device_probe, parts);
	if (!err)
		err = perfvar_counters_keep_fd(counters, perfvar_device_open());
	if (!err)
		err = perfvar_device_open_counters(counters->fds[0].fd, request, parts,
						   counters->nr_parts);
	if (!err && perfvar_parts_are_readable(parts, counters->nr_parts))
		map_page(counters);
	return err;
}

static int read_set(const struct perfvar_counters *counters, struct perfvar_reading *parts)
{
	if (!perfvar_descriptor_is_ours(&counters->fds[0]))
		return -EBADF;
	return perfvar_device_read_counters(counters->fds[0].fd, parts, counters->nr_parts);
}

static void unmap_page(struct perfvar_counters *counters)
{
	perfvar_device_unmap(counters->module.page);
}

const struct perfvar_counter_backend perfvar_module_backend = { "module", open_set, read_set,
								unmap_page };
