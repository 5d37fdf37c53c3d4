// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/notes.h"
#include "util/text.h"

json_t *json_text(const char *text)
{
	char *escaped = text ? text_escape_dup(text) : NULL;
	json_t *string = escaped ? json_string(escaped) : json_null();

	free(escaped);
	return string;
}

const char *json_get_text(const json_t *object, const char *key, const char *fallback)
{
	return json_string_value(json_object_get(object, key)) ?: fallback;
}

void notes_add(json_t *notes, const char *what, const char *why_format, ...)
{
	json_t *subject = json_text(what);
	va_list arguments;
	char why[2048];
	json_t *note;
	size_t i;

	json_array_foreach(notes, i, note) {
		if (json_equal(json_object_get(note, "what"), subject)) {
			json_decref(subject);
			return;
		}
	}

	va_start(arguments, why_format);
	vsnprintf(why, sizeof(why), why_format, arguments);
	va_end(arguments);
	json_array_append_new(notes,
			      json_pack("{s:o, s:o}", "what", subject, "why", json_text(why)));
}
