// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks every group of CPUs before it changes any, so that bad settings change nothing. */

#include <stdlib.h>

#include "dvfs/kernel_governor.h"
#include "tuning/apply.h"

int tuning_apply(const struct governor_config *config, const struct cpu_set *cpus,
		 struct error *error)
{
	struct cpufreq_groups list = { 0 };
	int err = cpufreq_list(&list, cpus) ? error_no_memory(error) : 0;

	if (!err && !list.groups.count)
		err = error_set(error, -ENODEV,
				"no cpufreq driver manages these CPUs; see perfvar doctor");
	array_for_each(group, &list.groups)
		err = err ?: kernel_governor_check(group, config, error);
	array_for_each(group, &list.groups)
		err = err ?: kernel_governor_set(group, config, error);
	free(list.groups.items);
	return err;
}
