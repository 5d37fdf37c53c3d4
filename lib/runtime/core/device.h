/* SPDX-License-Identifier: MIT */
/*
 * The uses of /dev/perfvar that the library and the recorder share. The functions return a negative
 * errno on failure.
 */
#ifndef PERFVAR_RUNTIME_CORE_DEVICE_H
#define PERFVAR_RUNTIME_CORE_DEVICE_H

#include <stddef.h>

#include <perfvar.h>
#include <perfvar/device.h>

int perfvar_device_open(void);

/* Maps the page at @offset. Unless @command is zero, that ioctl then starts the page's updates. */
int perfvar_device_map(int fd, uint64_t offset, unsigned long command, void *argument,
		       const void **page);

/* Like perfvar_device_map(), but opens the device and closes it again. The mapping stays. */
int perfvar_device_open_and_map(uint64_t offset, unsigned long command, void *argument,
				const void **page);

/* @page may be null. */
void perfvar_device_unmap(const void *page);

/* Opens @count @events. The caller sets only the flags of @request, and the fields they need. */
int perfvar_device_open_counters(int fd, struct perfvar_counters_request request,
				 const struct perfvar_event *events, size_t count);
int perfvar_device_read_counters(int fd, struct perfvar_reading *readings, size_t count);

/* Returns 0 if the module would count @event for the calling thread. */
int perfvar_device_probe(const struct perfvar_event *event);

#endif /* PERFVAR_RUNTIME_CORE_DEVICE_H */
