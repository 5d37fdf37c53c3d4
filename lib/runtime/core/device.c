// SPDX-License-Identifier: MIT
/* Thin wrappers around the ioctls and mappings of the module's device. */

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "device.h"

int perfvar_device_open(void)
{
	int fd = open(PERFVAR_DEVICE_PATH, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int perfvar_device_map(int fd, uint64_t offset, unsigned long command, void *argument,
		       const void **page)
{
	void *mapping = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, (off_t)offset);
	int err;

	if (mapping == MAP_FAILED)
		return -errno;

	if (command && ioctl(fd, command, argument)) {
		err = -errno;
		perfvar_device_unmap(mapping);
		return err;
	}
	*page = mapping;
	return 0;
}

int perfvar_device_open_and_map(uint64_t offset, unsigned long command, void *argument,
				const void **page)
{
	int fd = perfvar_device_open();
	int err;

	if (fd < 0)
		return fd;

	err = perfvar_device_map(fd, offset, command, argument, page);
	close(fd);
	return err;
}

void perfvar_device_unmap(const void *page)
{
	if (page)
		munmap((void *)page, getpagesize());
}

int perfvar_device_open_counters(int fd, struct perfvar_counters_request request,
				 const struct perfvar_event *events, size_t count)
{
	request.size = sizeof(request);
	request.events = (uintptr_t)events;
	request.event_size = sizeof(*events);
	request.nr_events = count;
	return TEMP_FAILURE_RETRY(ioctl(fd, PERFVAR_IOC_OPEN_COUNTERS, &request)) ? -errno : 0;
}

/* struct perfvar_reading has the layout of the first release's struct perfvar_count. */
int perfvar_device_read_counters(int fd, struct perfvar_reading *readings, size_t count)
{
	struct perfvar_counters_reading request = {
		.size = sizeof(request),
		.counts = (uintptr_t)readings,
		.count_size = sizeof(*readings),
		.nr_counts = count,
	};

	return ioctl(fd, PERFVAR_IOC_READ_COUNTERS, &request) ? -errno : 0;
}

int perfvar_device_probe(const struct perfvar_event *event)
{
	/* A set that waits for an exec is never started here, and so takes no counter. */
	struct perfvar_counters_request request = { .flags = PERFVAR_COUNTERS_FROM_EXEC };
	int fd = perfvar_device_open();
	int err;

	if (fd < 0)
		return fd;

	err = perfvar_device_open_counters(fd, request, event, 1);
	close(fd);
	return err;
}
