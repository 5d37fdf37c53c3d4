/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a policy in the module's cpufreq governor, for every program on the chosen CPUs. */
#ifndef PERFVAR_TUNING_APPLY_H
#define PERFVAR_TUNING_APPLY_H

#include "base/cpu_set.h"
#include "base/error.h"
#include "governors/config.h"

/*
 * Makes "perfvar" the governor, with @config, of each group of CPUs that has a member in @cpus, or
 * of all groups if @cpus is null. This needs root and the module.
 */
int tuning_apply(const struct governor_config *config, const struct cpu_set *cpus,
		 struct error *error);

#endif /* PERFVAR_TUNING_APPLY_H */
