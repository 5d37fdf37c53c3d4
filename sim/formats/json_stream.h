/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Long JSON lists and objects, an element at a time, so that memory does not grow with them. */
#ifndef PERFVAR_SIM_FORMATS_JSON_STREAM_H
#define PERFVAR_SIM_FORMATS_JSON_STREAM_H

#include <jansson.h>

#include "base/input.h"

/* @key is null in a list. The input's line is the one that the element starts in. */
typedef int json_visitor(void *data, const char *key, json_t *element, struct error *error);

/* @opening is '[' or '{'. Elements are objects of at most @limit bytes. */
int json_stream_read(struct input *input, char opening, size_t limit, json_visitor *visit,
		     void *data, struct error *error);

#endif /* PERFVAR_SIM_FORMATS_JSON_STREAM_H */
