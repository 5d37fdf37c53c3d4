/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small additions to Jansson. */
#ifndef PERFVAR_BASE_JSON_H
#define PERFVAR_BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns a string for any bytes, escaped as by text_escape(), or JSON's null for a null @text. */
json_t *json_text(const char *text);

/* Returns an integer. Jansson's are signed, so values above INT64_MAX are clamped. */
json_t *json_u64(uint64_t value);

/* Like json_u64(), but returns JSON's null unless @known is set. */
json_t *json_u64_if(bool known, uint64_t value);

/* Returns a number, or JSON's null for NAN and the infinities. */
static inline json_t *json_real_or_null(double value)
{
	return json_real(value) ?: json_null();
}

/* Sets a member, and takes over @value. Without memory, the member is left out. */
static inline void json_put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

/* Prints @text as a JSON string, with its quotes. */
void json_print_text(FILE *out, const char *text);

/* Returns the string member @key, or @fallback if that is absent or of another type. */
const char *json_get_text(const json_t *object, const char *key, const char *fallback);

#endif /* PERFVAR_BASE_JSON_H */
