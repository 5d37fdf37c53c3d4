/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Without the module page faults are only counted, so their cost is estimated from a probe. */
#ifndef PERFVAR_PLATFORM_FAULT_COST_H
#define PERFVAR_PLATFORM_FAULT_COST_H

#include <stdint.h>

/* Returns the nanoseconds that it takes here to fault in a new page and free it, or zero. */
uint64_t fault_cost_measure_ns(void);

#endif /* PERFVAR_PLATFORM_FAULT_COST_H */
