// SPDX-License-Identifier: GPL-2.0-or-later
/* Joins /proc/PID/cgroup with the mounts of cgroups, and parses cpu.max and cpu.stat. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "platform/cpu_quota.h"

struct cgroup {
	bool is_v1;
	char path[PATH_MAX];
	/* The mount at @folder shows the hierarchy from @root down. */
	char root[PATH_MAX], folder[PATH_MAX];
};

static bool lists_cpu(const char *list)
{
	char *rest = strdupa(list), *word;

	while ((word = strsep(&rest, ",\n")))
		if (!strcmp(word, "cpu"))
			return true;
	return false;
}

/* If the first version has the CPU controller, the second cannot have it too. */
static bool find_path(struct cgroup *cgroup, pid_t pid)
{
	char text[4 * PATH_MAX], *rest = text, *line;

	if (file_read(text, sizeof(text), "/proc/%d/cgroup", pid))
		return false;
	while (!cgroup->is_v1 && (line = strsep(&rest, "\n"))) {
		const char *controllers = strsep(&line, ":") ? strsep(&line, ":") : NULL;

		if (!line || (*controllers && !lists_cpu(controllers)))
			continue;
		cgroup->is_v1 = *controllers;
		snprintf(cgroup->path, sizeof(cgroup->path), "%s", line);
	}
	return *cgroup->path;
}

static bool find_mount(struct cgroup *cgroup)
{
	FILE *mounts = fopen("/proc/self/mountinfo", "re");
	bool is_found = false;
	char *line = NULL;
	size_t size = 0;

	while (mounts && !is_found && getline(&line, &size, mounts) > 0) {
		const char *type = strstr(line, cgroup->is_v1 ? " - cgroup " : " - cgroup2 ");

		is_found = type && (!cgroup->is_v1 || lists_cpu(strrchr(type, ' ') + 1)) &&
			   sscanf(line, "%*s %*s %*s %4095s %4095s", cgroup->root,
				  cgroup->folder) == 2 &&
			   text_after(cgroup->path, cgroup->root);
	}
	free(line);
	if (mounts)
		fclose(mounts);
	return is_found;
}

/* Returns how many CPUs the cgroup in @folder may use, or zero if it has no quota. */
static double read_limit(const char *folder, bool is_v1)
{
	char text[64], *rest;
	double quota_us, period_us;

	if (file_read(text, sizeof(text), "%s/%s", folder, is_v1 ? "cpu.cfs_quota_us" : "cpu.max"))
		return 0;
	quota_us = (double)strtoll(text, &rest, 10);
	if (is_v1 && !file_read(text, sizeof(text), "%s/cpu.cfs_period_us", folder))
		rest = text;
	period_us = (double)strtoll(rest, NULL, 10);
	return quota_us > 0 && period_us > 0 ? quota_us / period_us : 0;
}

static void add_quota(struct cpu_quotas *quotas, const struct cgroup *cgroup)
{
	char folder[2 * PATH_MAX + 1], number[TEXT_DECIMAL_SIZE];
	struct cpu_quota *quota;
	double nr_cpus;

	snprintf(folder, sizeof(folder), "%s/%s", cgroup->folder,
		 cgroup->path + strlen(cgroup->root));
	nr_cpus = read_limit(folder, cgroup->is_v1);
	quota = nr_cpus ? array_push(&quotas->list) : NULL;
	if (!quota)
		return;
	quota->path = strdup(cgroup->path);
	snprintf(quota->limit, sizeof(quota->limit), "%.20s CPU%s",
		 text_put_decimal(number, nr_cpus, 2), nr_cpus == 1 ? "" : "s");
	quota->stat_fd = file_open("%s/cpu.stat", folder);
	cpu_quota_take_throttled_ns(quota);
}

void cpu_quotas_open(struct cpu_quotas *quotas, pid_t pid)
{
	struct cgroup cgroup = { 0 };

	*quotas = (struct cpu_quotas){ 0 };
	if (!find_path(&cgroup, pid) || *cgroup.path != '/' || !find_mount(&cgroup))
		return;
	for (;;) {
		char *slash = strrchr(cgroup.path, '/');

		add_quota(quotas, &cgroup);
		if (strlen(cgroup.path) <= strlen(cgroup.root))
			return;
		slash[slash == cgroup.path] = '\0';
		if (strlen(cgroup.path) < strlen(cgroup.root))
			return;
	}
}

void cpu_quotas_close(struct cpu_quotas *quotas)
{
	array_for_each(quota, &quotas->list) {
		free(quota->path);
		if (quota->stat_fd >= 0)
			close(quota->stat_fd);
	}
	free(quotas->list.items);
	*quotas = (struct cpu_quotas){ 0 };
}

uint64_t cpu_quota_take_throttled_ns(struct cpu_quota *quota)
{
	static const char in_ns[] = "\nthrottled_time ", in_us[] = "\nthrottled_usec ";
	uint64_t before_ns = quota->throttled_ns;
	char text[1024];

	if (file_reread(quota->stat_fd, text, sizeof(text)))
		return 0;
	if (strstr(text, in_ns))
		quota->throttled_ns = strtoull(strstr(text, in_ns) + strlen(in_ns), NULL, 10);
	else if (strstr(text, in_us))
		quota->throttled_ns = strtoull(strstr(text, in_us) + strlen(in_us), NULL, 10) *
				      NS_PER_US;
	return quota->throttled_ns > before_ns ? quota->throttled_ns - before_ns : 0;
}
