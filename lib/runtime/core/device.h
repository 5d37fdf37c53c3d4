/* SPDX-License-Identifier: MIT */
/* The uses of /dev/perfvar that the library and the recorder share. Failures are -errno. */
#ifndef PERFVAR_RUNTIME_CORE_DEVICE_H
#define PERFVAR_RUNTIME_CORE_DEVICE_H

#include <stddef.h>

#include <perfvar.h>
#include <perfvar/device.h>

int perfvar_device_open(void);

/* Maps the page at @offset, and then makes the ioctl that starts it, if there is one. */
int perfvar_device_map(int fd, uint64_t offset, unsigned long command, void *argument,
		       const void **page);

/* The same with a descriptor of its own, which the mapping outlives. */
int perfvar_device_map_alone(uint64_t offset, unsigned long command, void *argument,
			     const void **page);

/* @page may be null. */
void perfvar_device_unmap(const void *page);

/* @request needs only its flags, and what they ask for. */
int perfvar_device_open_counters(int fd, struct perfvar_counters_request request,
				 const struct perfvar_event *events, size_t count);
int perfvar_device_read_counters(int fd, struct perfvar_reading *readings, size_t count);

/* Whether the module would count it for the calling thread. */
int perfvar_device_probe(const struct perfvar_event *event);

#endif /* PERFVAR_RUNTIME_CORE_DEVICE_H */
