/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by the module's tests, which run as root on the default guest. */
#ifndef PERFVAR_KMOD_MODULE_H
#define PERFVAR_KMOD_MODULE_H

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "common.h"
#include "control/netlink.h"

#define CLOCKSOURCE PERFVAR_CLOCKSOURCE_DIR "/current_clocksource"

#define GUEST_CPUS 4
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

static inline int set_cpu(int cpu, const char *file, const char *value)
{
	char path[128];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/%s", cpu, file);
	return write_text(path, value);
}

/* @variable names the file, as set by the guest runner. */
static inline int load_module(const char *variable)
{
	int fd = file_open("%s", getenv(variable));
	int err = syscall(SYS_finit_module, fd, "", 0) ? -errno : 0;

	close(fd);
	return err;
}

static inline int unload_module(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

/* Puts back whatever a test may have changed. */
static inline int restore_guest(void)
{
	int err = write_text(CLOCKSOURCE, "tsc");

	for (int cpu = 1; cpu < GUEST_CPUS; cpu++)
		err = err ?: set_cpu(cpu, "online", "1");
	if (references_to("perfvar_fakehw") == UINT64_MAX)
		err = err ?: load_module("PERFVAR_FAKEHW_KO");
	if (references_to("perfvar") == UINT64_MAX)
		err = err ?: load_module("PERFVAR_KO");
	return err;
}

#endif /* PERFVAR_KMOD_MODULE_H */
