/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_TOOLS_METRICS_H
#define PERFVAR_TOOLS_METRICS_H

#include <jansson.h>

#include "base/notes.h"
#include "runtime/metrics/set.h"

/*
 * Adds a list between commas, and ends the program if it is bad. One that matches no file
 * gets a note in @absent, or also ends the program if that is null.
 */
void metrics_add(struct metric_set *set, const char *list, struct notes *absent);

#endif /* PERFVAR_TOOLS_METRICS_H */
