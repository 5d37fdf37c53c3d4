/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A gauge is work of a known length: a chain of steps of one instruction, each of which waits for
 * the one before. These are the gauges that a user can choose.
 */
#ifndef PERFVAR_TIMERS_GAUGES_H
#define PERFVAR_TIMERS_GAUGES_H

#include "runtime/core/gauge.h"

/* The longest gauge that a user may ask for. */
#define GAUGE_MAX_NS 1e11

/* Returns the name of gauge number @index, or null past the last. Number 0 is the subtraction. */
const char *gauge_name(unsigned int index);

/* Returns gauge number @index. Its @run is null if this processor lacks the instruction. */
struct perfvar_gauge gauge_of(unsigned int index);

#endif /* PERFVAR_TIMERS_GAUGES_H */
