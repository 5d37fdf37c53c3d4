// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts text and numbers to JSON values that are always valid, and prints strings quickly. */

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"

json_t *json_text(const char *text)
{
	char *escaped = text ? text_escape_dup(text) : NULL;
	json_t *string = escaped ? json_string(escaped) : json_null();

	free(escaped);
	return string;
}

json_t *json_u64(uint64_t value)
{
	return json_integer(value > INT64_MAX ? INT64_MAX : (json_int_t)value);
}

json_t *json_u64_if(bool known, uint64_t value)
{
	return known ? json_u64(value) : json_null();
}

const char *json_get_text(const json_t *object, const char *key, const char *fallback)
{
	return json_string_value(json_object_get(object, key)) ?: fallback;
}

void json_print_text(FILE *out, const char *text)
{
	const char *c = text;
	json_t *string;

	while (*c >= ' ' && *c < 0x7f && *c != '"' && *c != '\\')
		c++;
	if (!*c) {
		fputc_unlocked('"', out);
		fputs_unlocked(text, out);
		fputc_unlocked('"', out);
		return;
	}
	string = json_string(text) ?: json_text(text);
	json_dumpf(string, out, JSON_ENCODE_ANY);
	json_decref(string);
}
