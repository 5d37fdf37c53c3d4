/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every gauge: a chain of one instruction. */
#ifndef PERFVAR_TIMERS_GAUGES_H
#define PERFVAR_TIMERS_GAUGES_H

#include "runtime/core/gauge.h"

/* Null past the last. 0 is the subtraction. */
const char *gauge_name(unsigned int index);

/* Its @run is null if this processor lacks the instruction. */
struct perfvar_gauge gauge_of(unsigned int index);

#endif /* PERFVAR_TIMERS_GAUGES_H */
