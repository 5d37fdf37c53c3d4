// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The policy "naive" picks one of two frequencies, by a threshold on misses per instruction. */

#include "governor.h"

static const struct governor_tunable tunables[] = {
	GOVERNOR_TUNABLE(naive, threshold, DECIMAL, "0.01"),
	GOVERNOR_TUNABLE(naive, margin, DECIMAL, "0"),
	GOVERNOR_TUNABLE(naive, min_freq, KHZ, NULL),
	GOVERNOR_TUNABLE(naive, max_freq, KHZ, NULL),
};

static const char *resolve(struct governor_settings *settings,
			   const struct governor_states *offered)
{
	struct naive_settings *naive = &settings->naive;

	naive->min_freq = naive->min_freq ?: governor_slowest(offered);
	naive->max_freq = naive->max_freq ?: governor_fastest(offered);

	if (naive->margin >= naive->threshold)
		return "threshold must be above margin, or max_freq is never chosen";
	if (!naive->min_freq || !naive->max_freq)
		return "min_freq and max_freq must be given, in kHz";
	if (naive->min_freq > naive->max_freq)
		return "min_freq must not be above max_freq";
	return NULL;
}

static uint32_t start(struct governor *governor)
{
	return governor->settings.naive.max_freq;
}

static uint32_t step(struct governor *governor, const struct governor_sample *sample)
{
	const struct naive_settings *naive = &governor->settings.naive;
	uint64_t ratio = governor_ratio(sample);

	if (ratio < naive->threshold - naive->margin)
		return naive->max_freq;
	if (!naive->margin || ratio > naive->threshold + naive->margin)
		return naive->min_freq;
	return governor->khz;
}

const struct governor_policy governor_naive = {
	"naive", tunables, GOVERNOR_COUNT(tunables), resolve, start, step,
};
