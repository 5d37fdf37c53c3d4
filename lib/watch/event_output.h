/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The line that perfvar watch prints for one event. */
#ifndef PERFVAR_WATCH_EVENT_OUTPUT_H
#define PERFVAR_WATCH_EVENT_OUTPUT_H

#include "watch/watch.h"

/* Prints a line of text or of JSON. An unknown event, from a newer module, prints nothing. */
void watch_print_event(const struct watch *watch, const struct module_event *event, bool as_json,
		       FILE *out);

#endif /* PERFVAR_WATCH_EVENT_OUTPUT_H */
