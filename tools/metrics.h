/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parses the specifications of file metrics on a command line. */
#ifndef PERFVAR_TOOLS_METRICS_H
#define PERFVAR_TOOLS_METRICS_H

#include <jansson.h>

#include "base/notes.h"
#include "runtime/metrics/set.h"

/*
 * Adds a comma-separated @list of specifications to @set, and ends the program if one is wrong. One
 * that matches no file gets a note in @absent, or ends the program too if @absent is null.
 */
void metrics_add(struct metric_set *set, const char *list, struct notes *absent);

#endif /* PERFVAR_TOOLS_METRICS_H */
