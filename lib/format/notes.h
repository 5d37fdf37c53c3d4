/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lists of what could not be measured and why, as in run.json and the report. */
#ifndef PERFVAR_FORMAT_NOTES_H
#define PERFVAR_FORMAT_NOTES_H

#include <jansson.h>

#include "util/macros.h"

/* A JSON string of any bytes, escaped as by text_escape(). Null if @text is. */
json_t *json_text(const char *text);

/* Appends {"what": @what, "why": ...} to @notes, unless that is null or has @what. */
void notes_add(json_t *notes, const char *what, const char *why_format, ...) __printf(3, 4);

/* A string member, or @fallback if it is absent or of another type. */
const char *json_get_text(const json_t *object, const char *key, const char *fallback);

#endif /* PERFVAR_FORMAT_NOTES_H */
