// SPDX-License-Identifier: GPL-2.0-only
/* A cpufreq driver with one policy per CPU. */

#include <linux/cpufreq.h>

#include "devices.h"
#include "model.h"

#define NR_STATES ((MODEL_MAX_KHZ - MODEL_MIN_KHZ) / MODEL_STEP_KHZ + 1)

static struct cpufreq_frequency_table states[NR_STATES + 1];

static int policy_init(struct cpufreq_policy *policy)
{
	policy->freq_table = states;
	policy->cpuinfo.transition_latency = 10 * NSEC_PER_USEC;
	policy->fast_switch_possible = true;
	return 0;
}

static int target_index(struct cpufreq_policy *policy, unsigned int index)
{
	model_set_khz(policy->cpu, states[index].frequency);
	return 0;
}

/* Governors resolve the target to a table entry before a fast switch. */
static unsigned int fast_switch(struct cpufreq_policy *policy, unsigned int khz)
{
	model_set_khz(policy->cpu, khz);
	return khz;
}

static struct cpufreq_driver driver = {
	.name = "perfvar_fakehw",
	/* The cycle counter does not follow the frequency. */
	.flags = CPUFREQ_CONST_LOOPS,
	.init = policy_init,
	.verify = cpufreq_generic_frequency_table_verify,
	.target_index = target_index,
	.fast_switch = fast_switch,
	.get = model_get_khz,
	.attr = cpufreq_generic_attr,
};

int fakehw_cpufreq_init(void)
{
	unsigned int i;

	for (i = 0; i < NR_STATES; i++)
		states[i].frequency = MODEL_MIN_KHZ + i * MODEL_STEP_KHZ;
	states[NR_STATES].frequency = CPUFREQ_TABLE_END;
	return cpufreq_register_driver(&driver);
}

void fakehw_cpufreq_exit(void)
{
	cpufreq_unregister_driver(&driver);
}
