/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by the module's tests, which run as root on the default guest. */
#ifndef PERFVAR_KMOD_MODULE_H
#define PERFVAR_KMOD_MODULE_H

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "common.h"
#include "control/netlink.h"

#define NR_PACKAGES 2
/* Package, cores and DRAM of each, and one psys. */
#define NR_DOMAINS (3 * NR_PACKAGES + 1)

static inline struct perfvar_time_page *map_time_page(int fd)
{
	return mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, PERFVAR_MMAP_TIME_PAGE);
}

static inline int try_ioctl(int fd, unsigned long command, void *argument)
{
	return ioctl(fd, command, argument) ? -errno : 0;
}

static inline uint64_t references_to(const char *module)
{
	uint64_t count = UINT64_MAX;

	file_read_u64(&count, "/sys/module/%s/refcnt", module);
	return count;
}

#endif /* PERFVAR_KMOD_MODULE_H */
