/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's model from what its run has recorded. Documentation/simulator.rst has the formulas. */
#ifndef PERFVAR_SIM_MODEL_FIT_H
#define PERFVAR_SIM_MODEL_FIT_H

#include "analysis/replay/input.h"
#include "sim/model/profile.h"

/* @group may be null, and @socket_w NAN. Fails with -ENOMEM. */
int profile_fit(struct profile *profile, const struct trace_group *group, double socket_w,
		const struct profile_defaults *defaults);

#endif /* PERFVAR_SIM_MODEL_FIT_H */
