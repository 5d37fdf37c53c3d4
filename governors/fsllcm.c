// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The policy "fsllcm" maps misses per thousand instructions linearly onto a list of states. */

#include "governor.h"

static const struct governor_tunable tunables[] = {
	GOVERNOR_TUNABLE(fsllcm, pstates, KHZ_LIST, NULL),
	GOVERNOR_TUNABLE(fsllcm, max, DECIMAL, "100"),
};

static const char *resolve(struct governor_settings *settings,
			   const struct governor_states *offered)
{
	struct fsllcm_settings *fsllcm = &settings->fsllcm;

	if (!fsllcm->pstates.count)
		fsllcm->pstates = *offered;

	if (!fsllcm->max || fsllcm->max > 1000 * GOVERNOR_ONE)
		return "max must be above 0, and at most 1000 misses per 1000 instructions";
	if (fsllcm->pstates.count < 2)
		return "pstates must be given: at least two frequencies in kHz";
	return NULL;
}

static uint32_t start(struct governor *governor)
{
	return governor_fastest(&governor->settings.fsllcm.pstates);
}

static uint32_t step(struct governor *governor, const struct governor_sample *sample)
{
	const struct fsllcm_settings *fsllcm = &governor->settings.fsllcm;
	uint64_t last = fsllcm->pstates.count - 1;
	/* Count half steps. Rounding down twice equals rounding once, so an exact half is kept. */
	uint64_t halves = governor_scale(sample->misses, 2 * last * 1000 * GOVERNOR_ONE,
					 sample->instructions) /
			  fsllcm->max;

	return fsllcm->pstates.khz[halves < 2 * last ? (halves + 1) / 2 : last];
}

const struct governor_policy governor_fsllcm = {
	"fsllcm", tunables, GOVERNOR_COUNT(tunables), resolve, start, step,
};
