/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The step from an interval to a decision, which the module, the recorder and a replay share. */
#ifndef PERFVAR_GOVERNORS_DECISION_H
#define PERFVAR_GOVERNORS_DECISION_H

#include <perfvar/governor.h>

#include "governor.h"

/* Sets @decision's next_khz and slowdown_ppm from the interval that its other fields describe. */
static inline void governor_decide(struct governor *governor, struct perfvar_decision *decision)
{
	struct governor_sample sample = {
		.instructions = decision->instructions,
		.misses = decision->misses,
		.cycles = decision->cycles,
		.duration_ns = decision->duration_ns,
		.awake_ns = decision->awake_ns,
		.serial = decision->serial,
		.energy_uj = decision->energy_uj,
		.khz = decision->khz,
	};

	if (decision->flags & PERFVAR_DECISION_BLIND)
		decision->next_khz = governor_step_blind(governor);
	else
		decision->next_khz = governor_step(governor, &sample);
	decision->slowdown_ppm = governor_slowdown_ppm(governor);
}

#endif /* PERFVAR_GOVERNORS_DECISION_H */
