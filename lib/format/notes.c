// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdarg.h>
#include <stdio.h>

#include "format/notes.h"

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
