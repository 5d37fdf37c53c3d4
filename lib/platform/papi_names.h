/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * PAPI's presets and native names, turned into perf's events. PAPI and libpfm4 only
 * translate, so these are counted like any others: from outside, inherited and multiplexed.
 */
#ifndef PERFVAR_PLATFORM_PAPI_NAMES_H
#define PERFVAR_PLATFORM_PAPI_NAMES_H

#include "platform/events.h"

/*
 * Fills in @event from its name, with @why_absent if this machine lacks it. Fails with
 * -ENOENT if it is no name of theirs.
 */
int papi_name_resolve(struct event *event);

/*
 * Gives each of @count terms its weight in a formula such as "N0|N1|2|*|+|". Returns false
 * unless that is a weighted sum.
 */
bool papi_formula_weights(const char *postfix, struct event_term *terms, size_t count);

#endif /* PERFVAR_PLATFORM_PAPI_NAMES_H */
