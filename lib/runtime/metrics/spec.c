// SPDX-License-Identifier: MIT
/*
 * Parses the specification of a metric. Score-P's fileparser plugin knows a parameter by its first
 * letter, and skips those that it does not know. perfvar's additional parameters therefore begin
 * with letters that the plugin does not use, and are spelt in full.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/metrics/spec.h"

#define UTF8_IS_CONTINUATION(c) (((c)&0xc0) == 0x80)

struct parser {
	struct metric_spec *spec;
	struct metric_fault *fault;
};

static int mark(struct parser *parser, const char *at, size_t length, const char *why)
{
	parser->fault->start = at - parser->spec->strings;
	parser->fault->length = length ?: 1;
	return error_set(&parser->fault->why, -EINVAL, "%s", why);
}

static bool starts_with_path_or_type(const char *text)
{
	size_t length = strcspn(text, "@");

	return *text == '/' || (text[length] && metric_find_type(text, length));
}

static bool names_a_file(char *text)
{
	char *plus = strchr(text, '+');
	bool exists;

	*plus = '\0';
	exists = !access(text, F_OK);
	*plus = '+';
	return exists;
}

/* Returns the colon that ends the name, or null. A colon may also be in a path or a parameter. */
static char *find_end_of_name(char *text)
{
	char *colon = strchr(text, ':');

	if (!colon || !strchr(colon, '+'))
		return NULL;
	if (!starts_with_path_or_type(text) || starts_with_path_or_type(colon + 1))
		return colon;
	return names_a_file(colon + 1) ? colon : NULL;
}

/* Whatever follows the digits is ignored, as in the "r=3s= " of the plugin's manual. */
static int take_position(struct parser *parser, const char *value, uint64_t *position,
			 const char *advice)
{
	const char *end = value + strlen(value);
	struct metric_value number = { 0 };

	if (*value && (metric_from_text(&number, metric_find_type("int", 3), value, end) ||
		       number.as_signed < 0))
		return mark(parser, value, end - value, advice);
	*position = number.as_signed;
	return 0;
}

static int take_old_parameter(struct parser *parser, const char *word, size_t length,
			      const char *value)
{
	struct metric_spec *spec = parser->spec;

	switch (*word | ('a' - 'A')) {
	case 'c':
		spec->has_column = true;
		return take_position(parser, value, &spec->column,
				     "a column is a whole number, from 0");
	case 'r':
	case 'l':
		return take_position(
			parser, value, &spec->row,
			"a row is a whole number, from 0; key=TEXT chooses one by its start");
	case 'b':
		return take_position(parser, value, &spec->offset,
				     "an offset is a whole number of bytes, from 0");
	case 's':
		if (word[length])
			spec->separator = *value;
		if (metric_is_word(word, length, "scale"))
			mark(parser, word, length,
			     "this is read as s=, the separator; a scale is spelt factor=");
		return 0;
	case 'd':
		spec->is_delta = true;
		return 0;
	case 'p':
	case 'a':
		spec->is_point = *word == 'p' || *word == 'P';
		return 0;
	default:
		mark(parser, word, length,
		     "this parameter is skipped; there are r, c, s, b, d, p, a, key, factor and unit");
		return 0;
	}
}

static int take_parameter(struct parser *parser, const char *word)
{
	size_t length = strcspn(word, "=");
	const char *value = word + length + (word[length] != '\0');
	struct metric_spec *spec = parser->spec;

	if (metric_is_word(word, length, "key")) {
		spec->key = value + strspn(value, " \t");
		spec->key_length = strlen(spec->key);
		return *spec->key ? 0 : mark(parser, value, 0, "a key is the start of a row");
	}
	if (metric_is_word(word, length, "unit")) {
		spec->unit = value;
		return 0;
	}
	if (!metric_is_word(word, length, "factor"))
		return take_old_parameter(parser, word, length, value);
	if (!metric_parse_real(value, &spec->factor) || spec->factor == 0)
		return mark(parser, value, strlen(value),
			    "a factor is a number other than 0, such as 1024 or 1e-3");
	return 0;
}

static int take_all(struct parser *parser)
{
	struct metric_spec *spec = parser->spec;
	char *rest = spec->strings, *colon = find_end_of_name(rest), *word;
	size_t length;
	int err = 0;

	if (colon) {
		*colon = '\0';
		spec->name = rest;
		rest = colon + 1;
	}

	length = strcspn(rest, "@/+");
	if (rest[length] == '@') {
		spec->type = metric_find_type(rest, length);
		if (!spec->type)
			return mark(
				parser, rest, length,
				"unknown type; there are int, uint, int_hex, uint_hex, float, double, intN_bin and uintN_bin for N of 8, 16, 32 or 64, float_bin and double_bin");
		rest += length + 1;
	}

	spec->path = strsep(&rest, "+");
	if (!*spec->path)
		return mark(parser, spec->path, 0, "a file's path is missing");

	while (!err && (word = strsep(&rest, ";")))
		err = *word ? take_parameter(parser, word) : 0;
	return err;
}

int metric_spec_parse(struct metric_spec *spec, const char *text, struct metric_fault *fault)
{
	struct parser parser = { spec, fault };
	size_t length = strlen(text);
	int err;

	*fault = (struct metric_fault){ 0 };
	*spec = (struct metric_spec){ .strings = strdup(text),
				      .name = "",
				      .key = "",
				      .unit = "",
				      .type = metric_find_type("int", 3),
				      .separator = ' ' };
	if (!spec->strings)
		return error_no_memory(&fault->why);

	if (length > METRIC_MAX_SPEC)
		err = error_set(&fault->why, -EINVAL, "a specification has at most %d bytes",
				METRIC_MAX_SPEC);
	else if (!strchr(text, '+'))
		err = mark(&parser, spec->strings + length, 0,
			   "a + must follow the path, even if no parameter does");
	else
		err = take_all(&parser);

	if (err) {
		free(spec->strings);
		spec->strings = NULL;
	}
	return err;
}

size_t metric_spec_length(const char *list)
{
	size_t length = strcspn(list, ",");

	while (list[length] && length >= 3 && metric_is_word(list + length - 2, 2, "s=") &&
	       strchr("+;", list[length - 3]))
		length += 1 + strcspn(list + length + 1, ",");
	return length;
}

static void show_marked(FILE *out, const struct metric_fault *fault, const char *text)
{
	size_t length = strlen(text);

	fputs("\n  ", out);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		fputc(*c < ' ' || *c == '\x7f' ? '?' : *c, out);

	fputs("\n  ", out);
	for (size_t i = 0; i < fault->start + fault->length; i++)
		if (i >= length || !UTF8_IS_CONTINUATION(text[i]))
			fputc(i < fault->start ? ' ' : '^', out);
}

char *metric_fault_show(const struct metric_fault *fault, const char *text)
{
	char *shown = NULL;
	size_t size;
	FILE *out = open_memstream(&shown, &size);

	if (!out)
		return NULL;

	fputs(fault->why.text, out);
	if (fault->length)
		show_marked(out, fault, text);
	fclose(out);
	return shown;
}
