/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sets up the module's cpufreq governor through sysfs. */
#ifndef PERFVAR_DVFS_KERNEL_GOVERNOR_H
#define PERFVAR_DVFS_KERNEL_GOVERNOR_H

#include "platform/cpufreq.h"
#include "runfile/policy.h"

/*
 * Has @group run @config's policy, with its tunables at their defaults unless @config
 * sets them. If it fails, the governor before is chosen again.
 */
int kernel_governor_set(const struct cpufreq_group *group, const struct governor_config *config,
			struct error *error);

/* What can be known before anything is changed. */
int kernel_governor_check(const struct cpufreq_group *group, const struct governor_config *config,
			  struct error *error);

#endif /* PERFVAR_DVFS_KERNEL_GOVERNOR_H */
