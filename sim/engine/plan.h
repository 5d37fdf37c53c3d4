/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job needs, and how long it takes on given sockets at a given speed. */
#ifndef PERFVAR_SIM_ENGINE_PLAN_H
#define PERFVAR_SIM_ENGINE_PLAN_H

#include "sim/engine/simulation.h"

#define PLAN_FULL_SIZE UINT32_MAX

bool plan_may_shrink(const struct scenario *scenario, uint32_t job);

/*
 * At the top speed. A job that may shrink takes no more than the family has, or than
 * @max_sockets. False if the job cannot run so.
 */
bool plan_make(struct plan *plan, const struct scenario *scenario, uint32_t job, size_t family,
	       uint32_t max_sockets);

/* Takes the next speed down, if there is one. */
bool plan_slow_down(struct plan *plan, const struct scenario *scenario);

/* Slows down as far as is needed. False if even the slowest speed draws more. */
bool plan_fit_power(struct plan *plan, const struct scenario *scenario, int64_t max_mw);

int64_t plan_length(const struct plan *plan, const struct scenario *scenario, bool composes);

#endif /* PERFVAR_SIM_ENGINE_PLAN_H */
