/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the cgroups whose CPU quota limits a process, and reads how long they were throttled. */
#ifndef PERFVAR_PLATFORM_CPU_QUOTA_H
#define PERFVAR_PLATFORM_CPU_QUOTA_H

#include <stdint.h>
#include <sys/types.h>

#include "base/array.h"

struct cpu_quota {
	/* The cgroup's path in its hierarchy, and its limit in words, such as "0.5 CPUs". */
	char *path;
	char limit[32];
	int stat_fd;
	uint64_t throttled_ns;
};

struct cpu_quotas {
	DECLARE_ARRAY(struct cpu_quota, list);
};

/* Lists the process's cgroup and its ancestors, as far as they have a quota. Both versions work. */
void cpu_quotas_open(struct cpu_quotas *quotas, pid_t pid);
void cpu_quotas_close(struct cpu_quotas *quotas);

/* Returns the time that the cgroup was throttled since the last call, summed over the CPUs. */
uint64_t cpu_quota_take_throttled_ns(struct cpu_quota *quota);

#endif /* PERFVAR_PLATFORM_CPU_QUOTA_H */
