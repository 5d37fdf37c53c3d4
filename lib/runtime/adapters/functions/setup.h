/* SPDX-License-Identifier: MIT */
/* Starts the adapter, and prepares each function at its first call. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_SETUP_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_SETUP_H

#include <perfvar/timers.h>

#include "runtime/adapters/functions/hook.h"

/*
 * The run's timer, once a function has been called, if one was chosen and it reads only a cycle
 * counter. hook.c can then read it outside the saving of the vector registers, which a calibration
 * would not know of.
 */
extern const struct perfvar_timer *setup_timer;
extern enum perfvar_timer_id setup_timer_id;

/* Registers the regions of @hook and sets its @has_regions, unless libc has not started yet. */
void setup_regions(struct hook *hook);

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_SETUP_H */
