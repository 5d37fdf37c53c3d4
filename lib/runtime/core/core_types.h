/* SPDX-License-Identifier: MIT */
/* Processors whose cores differ have a PMU for each type, and an event needs a part on each. */
#ifndef PERFVAR_RUNTIME_CORE_CORE_TYPES_H
#define PERFVAR_RUNTIME_CORE_CORE_TYPES_H

#include <perfvar.h>

#include "event.h"

#define PERFVAR_PMU_DIR "/sys/bus/event_source/devices"
#define PERFVAR_MAX_CORE_TYPES 4

bool perfvar_cores_differ(void);

/*
 * Fills @parts with those that @probe accepts, or else with @event itself. Returns how
 * many.
 */
size_t perfvar_event_split(const struct perfvar_event *event,
			   int (*probe)(const struct perfvar_event *part),
			   struct perfvar_event parts[PERFVAR_MAX_CORE_TYPES]);

struct perfvar_reading perfvar_reading_join(const struct perfvar_reading *parts, size_t count);

#endif /* PERFVAR_RUNTIME_CORE_CORE_TYPES_H */
