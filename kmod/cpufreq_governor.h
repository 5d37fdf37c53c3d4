/* SPDX-License-Identifier: GPL-2.0-only */
/* The cpufreq governor "perfvar". */
#ifndef PERFVAR_CPUFREQ_GOVERNOR_H
#define PERFVAR_CPUFREQ_GOVERNOR_H

#include <linux/kobject.h>
#include <linux/mutex.h>

#include "dvfs_loop.h"

/* Of one cpufreq policy. */
struct perfvar_governor {
	struct kobject kobj;
	struct cpufreq_policy *policy;
	struct governor_states offered;

	/* Guards @config and @is_running, and is held to start and stop the sampling. */
	struct mutex control_lock;
	struct governor_config config;
	bool is_running;
	bool is_sampling;

	/* Guards the rest, and every change of frequency. */
	struct mutex loop_lock;
	struct perfvar_loop loop;
	unsigned int target_khz;
	u64 round, decided_round;
	/* The CPUs that have reported in this round, and in the one before. */
	struct cpumask arrived, expected;
};

/* Under the control lock. Returns null, or why @config is refused; nothing then changes. */
const char *perfvar_governor_reconfigure(struct perfvar_governor *governor,
					 const struct governor_config *config);

bool perfvar_governor_is_in_charge(struct cpufreq_policy *policy);

int perfvar_governor_init(void);
void perfvar_governor_exit(void);

#endif /* PERFVAR_CPUFREQ_GOVERNOR_H */
