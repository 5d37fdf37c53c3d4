/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Describes the module's features and the machine's hardware, for clients and for the kernel log.
 */
#ifndef PERFVAR_INFO_H
#define PERFVAR_INFO_H

#include <perfvar/device.h>

/* Fills in the features, hardware, noise kinds and clocksource of @info. */
void perfvar_info_fill(struct perfvar_info *info);

void perfvar_info_log_missing(void);

#endif /* PERFVAR_INFO_H */
