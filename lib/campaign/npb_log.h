/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the NAS Parallel Benchmarks (NPB) print about their own run. */
#ifndef PERFVAR_CAMPAIGN_NPB_LOG_H
#define PERFVAR_CAMPAIGN_NPB_LOG_H

#include "campaign/results.h"

/*
 * Adds to @result what the log in @folder says. A log that is missing, or is not in NPB's format,
 * adds nothing. Fails with -ENOMEM.
 */
int npb_log_read(struct result *result, const char *folder);

#endif /* PERFVAR_CAMPAIGN_NPB_LOG_H */
