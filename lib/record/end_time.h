/* SPDX-License-Identifier: GPL-2.0-or-later */
/* If the recorder was stopped or stalled, the command may have ended long before it noticed. */
#ifndef PERFVAR_RECORD_END_TIME_H
#define PERFVAR_RECORD_END_TIME_H

#include "record/sampler.h"

/*
 * Returns the time at which a spawned target ended, given that it had ended by @now_ns. Adds a note
 * on whatever remains in doubt. Call this before the target is reaped.
 */
uint64_t end_time_find(struct sampler *sampler, uint64_t start_ns, uint64_t now_ns);

#endif /* PERFVAR_RECORD_END_TIME_H */
