/* SPDX-License-Identifier: GPL-2.0-or-later */
/* If the recorder was stopped or held up, the command may have ended long before it noticed. */
#ifndef PERFVAR_RECORD_END_TIME_H
#define PERFVAR_RECORD_END_TIME_H

#include "record/sampler.h"

/* Noticing this late is no stall. */
#define END_TIME_MAX_DELAY_NS (20 * NS_PER_MS)

/*
 * Returns when the command ended, given that it was still running at @running_ns and had ended at
 * @now_ns. Notes what remains in doubt. Call this before the command is reaped.
 */
uint64_t end_time_find(struct sampler *sampler, uint64_t start_ns, uint64_t running_ns,
		       uint64_t now_ns);

#endif /* PERFVAR_RECORD_END_TIME_H */
