// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The policy "trident" picks one of three frequencies, by two thresholds on misses per instruction.
 * Each threshold has a dead band, and a ratio that keeps jumping is replaced by its mean over a
 * window.
 */

#include "governor.h"

static const struct governor_tunable tunables[] = {
	GOVERNOR_TUNABLE(trident, lower_threshold, DECIMAL, "0.003"),
	GOVERNOR_TUNABLE(trident, upper_threshold, DECIMAL, "0.045"),
	GOVERNOR_TUNABLE(trident, hysteresis, DECIMAL, "0.001"),
	GOVERNOR_TUNABLE(trident, window_size, WHOLE, "6"),
	GOVERNOR_TUNABLE(trident, noise_floor, DECIMAL, "0.01"),
	GOVERNOR_TUNABLE(trident, transition_limit, WHOLE, "2"),
	GOVERNOR_TUNABLE(trident, min_freq, KHZ, NULL),
	GOVERNOR_TUNABLE(trident, mid_freq, KHZ, NULL),
	GOVERNOR_TUNABLE(trident, max_freq, KHZ, NULL),
};

/* Returns the offered frequency that is nearest to halfway, and the faster one in a tie. */
static uint64_t middle_of(const struct trident_settings *trident,
			  const struct governor_states *offered)
{
	int64_t halfway = (int64_t)(trident->min_freq + trident->max_freq) / 2;
	int64_t best = 0;

	for (size_t i = 0; i < offered->count; i++)
		if (!i || governor_magnitude(offered->khz[i] - halfway) <
				  governor_magnitude(best - halfway))
			best = offered->khz[i];
	return best ? governor_clamp(best, (int64_t)trident->min_freq, (int64_t)trident->max_freq) :
		      0;
}

static const char *resolve(struct governor_settings *settings,
			   const struct governor_states *offered)
{
	struct trident_settings *trident = &settings->trident;

	trident->min_freq = trident->min_freq ?: governor_slowest(offered);
	trident->max_freq = trident->max_freq ?: governor_fastest(offered);
	trident->mid_freq = trident->mid_freq ?: middle_of(trident, offered);

	if (trident->hysteresis >= trident->lower_threshold)
		return "hysteresis must be below lower_threshold, or max_freq is never chosen";
	if (trident->lower_threshold >= trident->upper_threshold)
		return "lower_threshold must be below upper_threshold";
	if (trident->lower_threshold + 2 * trident->hysteresis > trident->upper_threshold)
		return "hysteresis must be at most half the gap from lower_threshold to upper_threshold, or mid_freq is never chosen";
	if (!trident->window_size || trident->window_size > GOVERNOR_MAX_WINDOW)
		return "window_size must be from 1 to 256";
	if (!trident->min_freq || !trident->mid_freq || !trident->max_freq)
		return "min_freq, mid_freq and max_freq must be given, in kHz";
	if (trident->min_freq > trident->mid_freq || trident->mid_freq > trident->max_freq)
		return "min_freq, mid_freq and max_freq must be in that order";
	return NULL;
}

static uint32_t start(struct governor *governor)
{
	governor->trident.count = 0;
	return governor->settings.trident.mid_freq;
}

static void remember(struct trident_state *window, size_t size, uint64_t ratio)
{
	if (window->count == size) {
		window->count--;
		for (size_t i = 0; i < window->count; i++)
			window->ratios[i] = window->ratios[i + 1];
	}
	window->ratios[window->count++] = ratio;
}

struct trident_summary trident_summarise(const struct governor *governor)
{
	const struct trident_settings *trident = &governor->settings.trident;
	const struct trident_state *window = &governor->trident;
	struct trident_summary summary = { 0 };
	uint64_t sum = window->ratios[0];

	if (!window->count)
		return summary;

	for (size_t i = 1; i < window->count; i++) {
		int64_t jump = (int64_t)(window->ratios[i] - window->ratios[i - 1]);

		summary.transitions += (uint64_t)governor_magnitude(jump) > trident->noise_floor;
		sum += window->ratios[i];
	}
	summary.mean = governor_scale(sum, 1, window->count);
	summary.is_smoothed = summary.transitions > trident->transition_limit;
	summary.effective = summary.is_smoothed ? summary.mean : window->ratios[window->count - 1];
	return summary;
}

static uint32_t step(struct governor *governor, const struct governor_sample *sample)
{
	const struct trident_settings *trident = &governor->settings.trident;
	uint64_t ratio;

	remember(&governor->trident, trident->window_size, governor_ratio(sample));
	ratio = trident_summarise(governor).effective;

	if (ratio < trident->lower_threshold - trident->hysteresis)
		return trident->max_freq;
	if (ratio > trident->upper_threshold + trident->hysteresis)
		return trident->min_freq;
	if (ratio >= trident->lower_threshold + trident->hysteresis &&
	    ratio <= trident->upper_threshold - trident->hysteresis)
		return trident->mid_freq;
	return governor->khz;
}

const struct governor_policy governor_trident = {
	"trident", tunables, GOVERNOR_COUNT(tunables), resolve, start, step,
};
