// SPDX-License-Identifier: GPL-2.0-or-later
/* Maps perf's rings, and reads them by the protocol of <linux/perf_event.h>. */

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "platform/perf_ring.h"
#include "runtime/core/event.h"
#include "runtime/core/system_clock.h"

int perf_open_on_clock(struct perf_event_attr *attr, pid_t tid, int cpu, int group_fd)
{
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC_RAW;
	return perfvar_perf_open(attr, tid, cpu, group_fd);
}

int perf_ring_open(struct perf_ring *ring, struct perf_event_attr *attr, pid_t tid, int cpu,
		   size_t size, size_t least_size)
{
	size_t page_size = getpagesize();
	int fd = perf_open_on_clock(attr, tid, cpu, -1);

	*ring = (struct perf_ring){ 0 };
	if (fd < 0)
		return fd;

	for (size = MAX(size, page_size); size >= MAX(least_size, page_size); size /= 2) {
		void *page = mmap(NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
				  0);

		if (page != MAP_FAILED) {
			*ring = (struct perf_ring){ fd, page };
			return 0;
		}
	}
	close(fd);
	return -ENOMEM;
}

void perf_ring_close(struct perf_ring *ring)
{
	if (!ring->page)
		return;
	munmap(ring->page, getpagesize() + ring->page->data_size);
	close(ring->fd);
	ring->page = NULL;
}

int perf_ring_add(const struct perf_ring *ring, struct perf_event_attr *attr, pid_t tid, int cpu)
{
	int fd = perf_open_on_clock(attr, tid, cpu, -1), err;

	if (fd < 0 || !ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd))
		return fd;
	err = -errno;
	close(fd);
	return err;
}

const struct perf_event_header *perf_ring_peek(const struct perf_ring *ring)
{
	/* A record that wraps around the ring's end is put together here. Its size has 16 bits. */
	static uint64_t whole[(UINT16_MAX + 1) / sizeof(uint64_t)];
	const struct perf_event_mmap_page *page = ring->page;
	const struct perf_event_header *record;
	const char *data;
	size_t at, room;

	if (!page || page->data_tail == __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE))
		return NULL;

	data = (const char *)page + page->data_offset;
	at = page->data_tail % page->data_size;
	room = page->data_size - at;
	record = (const void *)(data + at);
	if (record->size <= room)
		return record;
	memcpy(mempcpy(whole, record, room), data, record->size - room);
	return (const void *)whole;
}

void perf_ring_consume(const struct perf_ring *ring, const struct perf_event_header *record)
{
	__atomic_store_n(&ring->page->data_tail, ring->page->data_tail + record->size,
			 __ATOMIC_RELEASE);
}

uint64_t perf_ring_time_ns(uint64_t kernel_ns)
{
	static uint64_t offset_ns;
	static bool is_known;

	if (!is_known)
		offset_ns = perfvar_namespace_offset_ns();
	is_known = true;
	return kernel_ns + offset_ns;
}
