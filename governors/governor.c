// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The table of policies, and the steps that are the same for all of them. */

#include "governor.h"

/* Ratios are capped so that the sum over a window fits in 64 bits. */
#define MAX_RATIO (50000 * GOVERNOR_ONE)

const char *const governor_out_of_range = "a frequency is outside the range that the CPU offers";

const struct governor_policy *const governor_policies[GOVERNOR_NR_POLICIES] = {
	&governor_naive, &governor_trident, &governor_fsllcm, &governor_budget, &governor_fixed,
};

const struct governor_policy *governor_find_policy(const char *name)
{
	for (size_t i = 0; i < GOVERNOR_NR_POLICIES; i++)
		if (governor_text_is(name, governor_policies[i]->name))
			return governor_policies[i];
	return NULL;
}

const struct governor_tunable *governor_find_tunable(const struct governor_policy *policy,
						     const char *name)
{
	for (size_t i = 0; i < policy->nr_tunables; i++)
		if (governor_text_is(name, policy->tunables[i].name))
			return &policy->tunables[i];
	return NULL;
}

void governor_default_settings(struct governor_settings *settings)
{
	__builtin_memset(settings, 0, sizeof(*settings));
	for (size_t i = 0; i < GOVERNOR_NR_POLICIES; i++) {
		const struct governor_policy *policy = governor_policies[i];

		for (size_t j = 0; j < policy->nr_tunables; j++)
			if (policy->tunables[j].fallback)
				governor_parse(settings, &policy->tunables[j],
					       policy->tunables[j].fallback);
	}
}

static bool is_in_range(const struct governor_settings *settings,
			const struct governor_tunable *tunable,
			const struct governor_states *offered)
{
	uint32_t khz;

	for (size_t i = 0; (khz = governor_frequency_of(settings, tunable, i)); i++)
		if (khz > governor_fastest(offered) || khz < governor_slowest(offered))
			return false;
	return true;
}

const char *governor_resolve(const struct governor_policy *policy,
			     struct governor_settings *settings,
			     const struct governor_states *offered)
{
	for (size_t i = 0; offered->count && i < policy->nr_tunables; i++)
		if (!is_in_range(settings, &policy->tunables[i], offered))
			return governor_out_of_range;
	return policy->resolve(settings, offered);
}

void governor_start(struct governor *governor, const struct governor_policy *policy,
		    const struct governor_settings *settings)
{
	governor->policy = policy;
	if (settings != &governor->settings)
		governor->settings = *settings;
	governor->was_busy = false;
	governor->khz = policy->start(governor);
}

uint32_t governor_step(struct governor *governor, const struct governor_sample *sample)
{
	governor->was_busy = false;
	if (sample->instructions && governor->policy->step)
		governor->khz = governor->policy->step(governor, sample);
	return governor->khz;
}

uint32_t governor_step_blind(struct governor *governor)
{
	const struct governor_policy *policy = governor->policy;

	for (size_t i = 0; i < policy->nr_tunables; i++) {
		uint32_t khz = governor_frequency_of(&governor->settings, &policy->tunables[i], 0);

		if (khz > governor->khz)
			governor->khz = khz;
	}
	/* Nothing is known about the interval, so assume that the CPUs were busy. */
	governor->was_busy = true;
	return governor->khz;
}

uint64_t governor_ratio(const struct governor_sample *sample)
{
	uint64_t ratio = governor_scale(sample->misses, GOVERNOR_ONE, sample->instructions);

	return ratio < MAX_RATIO ? ratio : MAX_RATIO;
}
