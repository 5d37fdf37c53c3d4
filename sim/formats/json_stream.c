// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds where each element of the outer list or object ends, and has Jansson parse that part. */

#include <stdlib.h>

#include "sim/formats/json_stream.h"

struct json_stream {
	struct input *input;
	unsigned long line;
	size_t limit;
	DECLARE_ARRAY(char, text);
};

static int next_byte(struct json_stream *stream)
{
	int c = getc_unlocked(stream->input->file);

	stream->line += c == '\n';
	return c;
}

static int next_token(struct json_stream *stream)
{
	int c;

	do
		c = next_byte(stream);
	while (c == ' ' || c == '\t' || c == '\n');
	stream->input->line_number = stream->line;
	return c;
}

/*
 * Copies the string or object that starts with @c into stream->text. It only counts quotes and
 * braces, and leaves the syntax for Jansson to check.
 */
static int gather(struct json_stream *stream, int c, struct error *error)
{
	bool in_string = false, is_escaped = false;
	long depth = 0;

	for (stream->text.count = 0; c != EOF; c = next_byte(stream)) {
		char *slot = array_push(&stream->text);

		if (!slot)
			return error_no_memory(error);
		if (stream->text.count > stream->limit)
			return input_fail(
				stream->input, error,
				"the element that starts here does not end within %zu bytes; is "
				"a } missing?",
				stream->limit);
		*slot = (char)c;
		if (c == '"' && !is_escaped)
			in_string = !in_string;
		else if (!in_string)
			depth += (c == '{') - (c == '}');
		is_escaped = c == '\\' && !is_escaped;
		if (!in_string && !depth)
			break;
	}
	return 0;
}

static int read_value(struct json_stream *stream, int c, char opening, json_t **value,
		      struct error *error)
{
	json_error_t why;
	int err;

	if (c == EOF)
		return input_fail(stream->input, error, "the file is cut off here");
	if (c != opening)
		return input_fail(stream->input, error, "there is '%c' where '%c' should be", c,
				  opening);
	err = gather(stream, c, error);
	if (err)
		return err;

	*value = json_loadb(stream->text.items, stream->text.count,
			    JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &why);
	if (*value)
		return 0;
	stream->input->line_number += why.line > 0 ? why.line - 1 : 0;
	return input_fail(stream->input, error, "this is not JSON: %s", why.text);
}

static int read_element(struct json_stream *stream, int c, bool has_key, json_visitor *visit,
			void *data, struct error *error)
{
	json_t *key = NULL, *element = NULL;
	int err = has_key ? read_value(stream, c, '"', &key, error) : 0;

	if (!err && has_key && next_token(stream) != ':')
		err = input_fail(stream->input, error, "a colon is missing");
	err = err ?: read_value(stream, has_key ? next_token(stream) : c, '{', &element, error);
	err = err ?: visit(data, json_string_value(key), element, error);
	json_decref(element);
	json_decref(key);
	return err;
}

int json_stream_read(struct input *input, char opening, size_t limit, json_visitor *visit,
		     void *data, struct error *error)
{
	struct json_stream stream = { .input = input, .line = 1, .limit = limit };
	int closing = opening == '[' ? ']' : '}', c, err = 0;

	if (next_token(&stream) != opening)
		return input_fail(input, error, "it should be a JSON %s, which starts with %c",
				  opening == '[' ? "list" : "object", opening);

	for (c = next_token(&stream); !err && c != closing;) {
		err = read_element(&stream, c, opening == '{', visit, data, error);
		c = err ? c : next_token(&stream);
		if (!err && c == ',')
			c = next_token(&stream);
		else if (!err && c != closing && c != EOF)
			err = input_fail(input, error, "a comma is missing");
	}
	free(stream.text.items);
	if (!err && next_token(&stream) != EOF)
		return input_fail(input, error, "there is more after the closing %c", closing);
	return err;
}
