/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fits a job's model to what its run has recorded. Documentation/simulator.rst has the formulas. */
#ifndef PERFVAR_SIM_MODEL_FIT_H
#define PERFVAR_SIM_MODEL_FIT_H

#include "analysis/replay/input.h"
#include "sim/model/profile.h"

/*
 * Sets the profile's model and says where its values come from. @group holds the counters of the
 * run's busiest group of CPUs, and @socket_w is the mean power of a socket. If @group is null or
 * @socket_w is NAN, @defaults stand in. Fails with -ENOMEM.
 */
int profile_fit(struct profile *profile, const struct trace_group *group, double socket_w,
		const struct profile_defaults *defaults);

#endif /* PERFVAR_SIM_MODEL_FIT_H */
