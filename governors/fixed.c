// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The policy "fixed" stays at one frequency. */

#include "governor.h"

static const struct governor_tunable tunables[] = {
	GOVERNOR_TUNABLE(fixed, freq, KHZ, NULL),
};

static const char *resolve(struct governor_settings *settings,
			   const struct governor_states *offered)
{
	settings->fixed.freq = settings->fixed.freq ?: governor_fastest(offered);
	return settings->fixed.freq ? NULL : "freq must be given, in kHz";
}

static uint32_t start(struct governor *governor)
{
	return governor->settings.fixed.freq;
}

const struct governor_policy governor_fixed = {
	"fixed", tunables, GOVERNOR_COUNT(tunables), resolve, start, NULL,
};
