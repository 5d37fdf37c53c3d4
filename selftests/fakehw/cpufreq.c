// SPDX-License-Identifier: GPL-2.0-only
/* A fake cpufreq driver. Its parameters make it behave like each kind of real driver. */

#include <linux/cpufreq.h>
#include <linux/moduleparam.h>

#include "devices.h"
#include "model.h"

static bool shared;
module_param(shared, bool, 0444);
MODULE_PARM_DESC(shared, "Give each die one frequency, rather than each CPU");

static bool fast_switch = true;
module_param(fast_switch, bool, 0444);
MODULE_PARM_DESC(fast_switch, "Offer switching from atomic context");

static bool setpolicy;
module_param(setpolicy, bool, 0444);
MODULE_PARM_DESC(setpolicy, "Take limits but no governor, as intel_pstate does in active mode");

#define MAX_STATES 64

static struct cpufreq_frequency_table states[MAX_STATES + 1];

static int policy_init(struct cpufreq_policy *policy)
{
	unsigned int cpu;

	for_each_present_cpu(cpu)
		if (shared && model_die_of(cpu) == model_die_of(policy->cpu))
			cpumask_set_cpu(cpu, policy->cpus);

	policy->cpuinfo.transition_latency = 10 * NSEC_PER_USEC;
	if (setpolicy) {
		policy->policy = CPUFREQ_POLICY_POWERSAVE;
		policy->cpuinfo.min_freq = model_processor->min_khz;
		policy->cpuinfo.max_freq = model_processor->max_khz;
		policy->min = model_processor->min_khz;
		policy->max = model_processor->max_khz;
	} else {
		policy->freq_table = states;
		policy->fast_switch_possible = fast_switch;
	}
	return 0;
}

static int switch_slowly(struct cpufreq_policy *policy, unsigned int index)
{
	might_sleep();
	model_set_khz(policy->related_cpus, states[index].frequency);
	return 0;
}

/* Governors resolve the target to a table entry before a fast switch. */
static unsigned int switch_fast(struct cpufreq_policy *policy, unsigned int khz)
{
	/*
	 * A real driver writes a register of the CPU that it runs on, so this must be the right
	 * CPU.
	 */
	WARN_ON_ONCE(!irqs_disabled() || !cpumask_test_cpu(smp_processor_id(), policy->cpus));
	model_set_khz(policy->related_cpus, khz);
	return khz;
}

static struct cpufreq_driver target_driver = {
	.name = "perfvar_fakehw",
	/* The cycle counter does not follow the frequency. */
	.flags = CPUFREQ_CONST_LOOPS,
	.init = policy_init,
	.verify = cpufreq_generic_frequency_table_verify,
	.target_index = switch_slowly,
	.fast_switch = switch_fast,
	.get = model_get_khz,
	.attr = cpufreq_generic_attr,
};

static int verify_limits(struct cpufreq_policy_data *policy)
{
	cpufreq_verify_within_cpu_limits(policy);
	return 0;
}

/* The model is always busy, so the hardware picks the highest frequency within the limits. */
static int take_limits(struct cpufreq_policy *policy)
{
	model_set_khz(policy->related_cpus, policy->max);
	return 0;
}

static struct cpufreq_driver setpolicy_driver = {
	.name = "perfvar_fakehw",
	.init = policy_init,
	.verify = verify_limits,
	.setpolicy = take_limits,
	.get = model_get_khz,
};

int fakehw_cpufreq_init(void)
{
	struct cpufreq_frequency_table *state = states;
	unsigned int khz;

	for (khz = model_processor->min_khz; khz <= model_processor->max_khz;
	     khz += model_processor->step_khz)
		state++->frequency = khz;
	state->frequency = CPUFREQ_TABLE_END;
	return cpufreq_register_driver(setpolicy ? &setpolicy_driver : &target_driver);
}

void fakehw_cpufreq_exit(void)
{
	cpufreq_unregister_driver(setpolicy ? &setpolicy_driver : &target_driver);
}
