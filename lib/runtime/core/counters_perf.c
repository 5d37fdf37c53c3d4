// SPDX-License-Identifier: MIT
/* The backends that use perf_event_open(), and read by a system call or through perf's pages. */

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters.h"
#include "device.h"
#include "pmc.h"

/* The "rdpmc" format bit, with which Arm's driver allows reads from user mode. */
#ifdef __aarch64__
#define USER_ACCESS_CONFIG1 2
#else
#define USER_ACCESS_CONFIG1 0
#endif

/* The events are not grouped, so that perf can multiplex any number of them. */
static int open_parts(struct perfvar_counters *counters, const struct perfvar_event *parts,
		      uint64_t config1)
{
	int err = 0;

	for (size_t i = 0; !err && i < counters->nr_parts; i++) {
		struct perf_event_attr attr = perfvar_event_attr(&parts[i]);

		attr.config1 = config1;
		err = perfvar_counters_keep_fd(counters, perfvar_perf_open(&attr, 0, -1, -1));
	}
	return err;
}

static int open_for_read(struct perfvar_counters *counters, const struct perfvar_event_names *names)
{
	struct perfvar_event parts[PERFVAR_MAX_COUNTERS];
	int err = perfvar_counters_split(counters, names, perfvar_perf_probe, parts);

	return err ?: open_parts(counters, parts, 0);
}

static int read_parts(const struct perfvar_counters *counters, struct perfvar_reading *parts)
{
	for (size_t i = 0; i < counters->nr_parts; i++) {
		long size;

		if (!perfvar_descriptor_is_ours(&counters->fds[i]))
			return -EBADF;
		/* Avoid read(), which is a cancellation point. */
		size = syscall(SYS_read, counters->fds[i].fd, &parts[i], sizeof(*parts));
		if (size != sizeof(*parts))
			return size < 0 ? -errno : -EIO;
	}
	return 0;
}

const struct perfvar_counter_backend perfvar_perf_read_backend = { "perf", open_for_read,
								   read_parts, NULL };

#if PERFVAR_HAS_PMC
static uint64_t ns_since_update(const struct perf_event_mmap_page *page)
{
	uint64_t cycles = perfvar_cycles();

	/* Ignore cap_user_time_short, since the counter's 56 bits or more last for years. */
	return page->time_offset +
	       (uint64_t)(((__uint128_t)cycles * page->time_mult) >> page->time_shift);
}

static bool read_page(const struct perf_event_mmap_page *page, struct perfvar_reading *reading)
{
	uint32_t sequence;

	do {
		uint32_t index, spare_bits;
		uint64_t elapsed_ns = 0;

		sequence = PERFVAR_LOAD(page->lock);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		index = PERFVAR_LOAD(page->index);
		if (!index || !page->cap_user_rdpmc)
			return false;

		spare_bits = -page->pmc_width & 63;
		reading->value = page->offset +
				 ((int64_t)(perfvar_pmc(index - 1) << spare_bits) >> spare_bits);
		if (page->cap_user_time)
			elapsed_ns = ns_since_update(page);
		else if (page->time_enabled != page->time_running)
			return false;
		reading->enabled_ns = page->time_enabled + elapsed_ns;
		reading->running_ns = page->time_running + elapsed_ns;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (PERFVAR_RARELY(PERFVAR_LOAD(page->lock) != sequence));
	return true;
}
#else
static bool read_page(const struct perf_event_mmap_page *page, struct perfvar_reading *reading)
{
	return false;
}
#endif

static bool read_pages(const struct perfvar_counters *counters, struct perfvar_reading *parts)
{
	const struct perf_event_mmap_page *const *page = counters->perf_pages;
	const struct perfvar_reading *end = parts + counters->nr_parts;

	do {
		if (!read_page(*page++, parts))
			return false;
	} while (++parts < end);
	return true;
}

/* Mapping fails past the limit on locked memory. Each read is then a system call. */
static bool map_pages(struct perfvar_counters *counters)
{
	for (size_t i = 0; i < counters->nr_parts; i++) {
		if (perfvar_device_map(counters->fds[i].fd, 0, 0, NULL,
				       (const void **)&counters->perf_pages[i]))
			return false;
		/* Fault the page in before the first measurement. */
		(void)PERFVAR_LOAD(counters->perf_pages[i]->lock);
	}
	return true;
}

static int open_with_pages(struct perfvar_counters *counters,
			   const struct perfvar_event_names *names)
{
	struct perfvar_event parts[PERFVAR_MAX_COUNTERS];
	int err = perfvar_counters_split(counters, names, perfvar_perf_probe, parts);
	bool readable = !err && perfvar_parts_are_readable(parts, counters->nr_parts);

	if (!err)
		err = open_parts(counters, parts, (uint64_t)readable * USER_ACCESS_CONFIG1);
	if (!err && readable && map_pages(counters))
		counters->read_directly = read_pages;
	return err;
}

static void unmap_pages(struct perfvar_counters *counters)
{
	for (size_t i = 0; i < counters->nr_parts; i++)
		perfvar_device_unmap(counters->perf_pages[i]);
}

const struct perfvar_counter_backend perfvar_perf_page_backend = { "perf", open_with_pages,
								   read_parts, unmap_pages };
