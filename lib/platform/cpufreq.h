/* SPDX-License-Identifier: GPL-2.0-or-later */
/* cpufreq's policies in sysfs: each is a group of CPUs with one frequency. */
#ifndef PERFVAR_PLATFORM_CPUFREQ_H
#define PERFVAR_PLATFORM_CPUFREQ_H

#include "base/array.h"
#include "base/cpu_set.h"
#include "base/macros.h"
#include "governors/settings.h"

#define CPUFREQ_DIR "/sys/devices/system/cpu/cpufreq"

/* This is room for any list of CPUs that fits into a file of sysfs. */
#define CPU_LIST_SIZE 4096

struct cpufreq_group {
	/* The N of its folder, policyN. */
	uint32_t number;
	/* Those that are online. */
	struct cpu_set cpus;
};

struct cpufreq_groups {
	DECLARE_ARRAY(struct cpufreq_group, groups);
};

/* Lists, in order, those with an online CPU in @mask, or with any if that is null. */
int cpufreq_list(struct cpufreq_groups *list, const struct cpu_set *mask);

/* Failures are negative errnos. */
int cpufreq_read(uint32_t number, const char *file, char *text, size_t size);
int cpufreq_write(uint32_t number, const char *file, const char *text);

/* Zero if it cannot be read. */
uint32_t cpufreq_read_khz(uint32_t number, const char *file);

/* The frequencies up to @max_khz. Returns false if any in their range will do as well. */
bool cpufreq_offered(uint32_t number, uint32_t max_khz, struct governor_states *states);

/* Those of the first group that all can reach now, and on top that group's fastest. */
void cpufreq_offered_by_all(const struct cpufreq_groups *list, struct governor_states *states);

/* Whether its driver picks the frequency itself, within the limits. */
bool cpufreq_takes_no_governor(uint32_t number);

/* Reads a list such as "0-3,8" or "0 1 2". Fails with -EINVAL. */
int cpus_parse(struct cpu_set *cpus, const char *text);
void cpus_format(const struct cpu_set *cpus, char *text, size_t size);

/* The first of @cpus that is in @mask, or is not; else -1. */
int cpus_first(const struct cpu_set *cpus, const struct cpu_set *mask, bool is_in_mask);

#endif /* PERFVAR_PLATFORM_CPUFREQ_H */
