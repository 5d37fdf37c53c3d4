/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A report may be read on another machine, but its advice on slow calls must work on this one. So
 * the manifest says what the user can do here.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_ABILITIES_H
#define PERFVAR_RECORD_SOURCES_REGIONS_ABILITIES_H

#include <jansson.h>

/* Returns an object with a boolean for each thing that a piece of advice may need. */
json_t *abilities_describe(void);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_ABILITIES_H */
