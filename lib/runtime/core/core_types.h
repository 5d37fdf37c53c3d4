/* SPDX-License-Identifier: MIT */
/*
 * Support for hybrid processors, which have a PMU for each type of core. There an event has to be
 * opened once on each PMU, and each of these copies is called a part.
 */
#ifndef PERFVAR_RUNTIME_CORE_CORE_TYPES_H
#define PERFVAR_RUNTIME_CORE_CORE_TYPES_H

#include <perfvar.h>

#include "event.h"

#define PERFVAR_PMU_DIR "/sys/bus/event_source/devices"
#define PERFVAR_MAX_CORE_TYPES 4

/* Returns whether the processor has more than one type of core. */
bool perfvar_cores_differ(void);

/*
 * Fills @parts with the parts of @event for which @probe returns 0, and returns their number. If
 * the event needs no splitting, or no part is accepted, the only part is @event itself.
 */
size_t perfvar_event_split(const struct perfvar_event *event,
			   int (*probe)(const struct perfvar_event *part),
			   struct perfvar_event parts[PERFVAR_MAX_CORE_TYPES]);

/* Returns the reading of a whole event, given those of its @count parts. */
struct perfvar_reading perfvar_reading_join(const struct perfvar_reading *parts, size_t count);

#endif /* PERFVAR_RUNTIME_CORE_CORE_TYPES_H */
