/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sets up the module's cpufreq governor through sysfs. */
#ifndef PERFVAR_DVFS_KERNEL_GOVERNOR_H
#define PERFVAR_DVFS_KERNEL_GOVERNOR_H

#include "platform/cpufreq.h"
#include "runfile/policy.h"

/*
 * Makes @group run the policy of @config. Tunables that @config does not set get their defaults.
 * After a failure, the previous governor is chosen again.
 */
int kernel_governor_set(const struct cpufreq_group *group, const struct governor_config *config,
			struct error *error);

/*
 * Finds the reasons for kernel_governor_set() to fail that can be known without changing anything.
 */
int kernel_governor_check(const struct cpufreq_group *group, const struct governor_config *config,
			  struct error *error);

#endif /* PERFVAR_DVFS_KERNEL_GOVERNOR_H */
