/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small additions to Jansson. */
#ifndef PERFVAR_BASE_JSON_H
#define PERFVAR_BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* A string of any bytes, escaped as by text_escape(). JSON's null if @text is null. */
json_t *json_text(const char *text);

/* Jansson's integers are signed, so larger values are clamped. */
json_t *json_u64(uint64_t value);

/* JSON's null unless @known. */
json_t *json_u64_if(bool known, uint64_t value);

/* JSON's null for NAN. */
static inline json_t *json_real_or_null(double value)
{
	return json_real(value) ?: json_null();
}

/* Takes over @value. Without memory, the member is left out. */
static inline void json_put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

/* Writes a string with its quotes. */
void json_print_text(FILE *out, const char *text);

/* A string member, or @fallback if it is absent or of another type. */
const char *json_get_text(const json_t *object, const char *key, const char *fallback);

#endif /* PERFVAR_BASE_JSON_H */
