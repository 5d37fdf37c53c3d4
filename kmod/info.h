/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_INFO_H
#define PERFVAR_INFO_H

#include <perfvar/device.h>

/* Fills the features, hardware and clocksource of @info. */
void perfvar_info_fill(struct perfvar_info *info);

void perfvar_info_log_missing(void);

#endif /* PERFVAR_INFO_H */
