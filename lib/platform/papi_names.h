/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns PAPI's presets and native names into perf's events. PAPI and libpfm4 only translate the
 * names, so these events are counted like any others: from outside, inherited and multiplexed.
 */
#ifndef PERFVAR_PLATFORM_PAPI_NAMES_H
#define PERFVAR_PLATFORM_PAPI_NAMES_H

#include "platform/events.h"

/*
 * Fills in @event from its name, and sets its @why_absent if this machine lacks it. Fails with
 * -ENOENT if neither PAPI nor libpfm4 knows the name.
 */
int papi_name_resolve(struct event *event);

/*
 * Gives each of @count terms its weight in a formula such as "N0|N1|2|*|+|". Returns false if the
 * formula is not a weighted sum.
 */
bool papi_formula_weights(const char *postfix, struct event_term *terms, size_t count);

#endif /* PERFVAR_PLATFORM_PAPI_NAMES_H */
