// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdarg.h>
#include <stdio.h>

#include "base/notes.h"

#define LOSS_KEY "spoils_run"

json_t *notes_find(const json_t *notes, const char *what)
{
	json_t *subject = json_text(what), *note, *found = NULL;
	size_t i;

	json_array_foreach(notes, i, note)
		if (!found && json_equal(json_object_get(note, "what"), subject))
			found = note;
	json_decref(subject);
	return found;
}

static __printf(3, 0) json_t *set(json_t *notes, const char *what, const char *why_format,
				  va_list arguments)
{
	json_t *note = notes_find(notes, what);
	char why[2048];

	if (!note && !json_array_append_new(notes, json_pack("{s:o}", "what", json_text(what))))
		note = json_array_get(notes, json_array_size(notes) - 1);
	vsnprintf(why, sizeof(why), why_format, arguments);
	json_put(note, "why", json_text(why));
	return note;
}

void notes_add(json_t *notes, const char *what, const char *why_format, ...)
{
	va_list arguments;

	if (notes_find(notes, what))
		return;
	va_start(arguments, why_format);
	set(notes, what, why_format, arguments);
	va_end(arguments);
}

void notes_set(json_t *notes, const char *what, const char *why_format, ...)
{
	va_list arguments;

	va_start(arguments, why_format);
	set(notes, what, why_format, arguments);
	va_end(arguments);
}

void notes_set_loss(json_t *notes, const char *what, const char *why_format, ...)
{
	va_list arguments;

	va_start(arguments, why_format);
	json_put(set(notes, what, why_format, arguments), LOSS_KEY, json_true());
	va_end(arguments);
}

bool notes_is_loss(const json_t *note)
{
	return json_is_true(json_object_get(note, LOSS_KEY));
}
