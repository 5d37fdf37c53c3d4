// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Renders a document as JSON. The objects are collected with Jansson, but printed here, so that a
 * long series can go straight from its source to the output.
 */

#include <inttypes.h>
#include <stdlib.h>

#include "base/map.h"
#include "report/render/renderer.h"

#define MAX_DEPTH 8
#define INDENT 2
#define REAL_DIGITS 10

struct json_document {
	struct document document;
	bool is_in_list;
	/* The top object, and those that have been entered. One that could not be made is null. */
	json_t *objects[MAX_DEPTH];
	size_t depth;
	/*
	 * An empty list stands in for each series. The map has its index, by that list's address.
	 */
	DECLARE_ARRAY(struct document_series, series);
	struct map series_indices;
};

static struct json_document *json_of(struct document *document)
{
	return container_of(document, struct json_document, document);
}

static void put(struct document *document, const char *key, json_t *value)
{
	struct json_document *json = json_of(document);

	json_put(json->objects[json->depth], key, value);
}

static void enter(struct document *document, const char *key, size_t index)
{
	struct json_document *json = json_of(document);
	json_t *parent = json->objects[json->depth], *member = json_object_get(parent, key);
	bool is_item = index != SIZE_MAX;

	if (is_item ? !json_is_array(member) : !json_is_object(member)) {
		json_put(parent, key, is_item ? json_array() : json_object());
		member = json_object_get(parent, key);
	}
	if (is_item && index == json_array_size(member))
		json_array_append_new(member, json_object());

	json->objects[++json->depth] = is_item ? json_array_get(member, index) : member;
	document_fail(document, json->objects[json->depth] ? 0 : -ENOMEM, NULL);
}

static void leave(struct document *document)
{
	json_of(document)->depth--;
}

static void put_series(struct document *document, const char *key, struct document_series series)
{
	struct json_document *json = json_of(document);
	struct document_series *kept = array_push(&json->series);
	json_t *stand_in = json_array();

	if (kept && stand_in &&
	    !map_put_number(&json->series_indices, (uintptr_t)stand_in, json->series.count - 1))
		*kept = series;
	else
		document_fail(document, -ENOMEM, NULL);
	put(document, key, stand_in);
}

static void start_line(FILE *out, bool after_comma, int depth)
{
	fprintf(out, "%s\n%*s", after_comma ? "," : "", INDENT * depth, "");
}

static int print_series(FILE *out, const struct document_series *series, int depth)
{
	int err = 0;

	for (uint64_t i = 0; !err && i < series->length; i++) {
		int64_t value = 0;

		err = series->get(series->data, series->owner, i, &value);
		fprintf(out, "%s\n%*s%" PRId64, i ? "," : "", INDENT * depth, "", value);
	}
	return err;
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth of what it has parsed. */
static int print(struct json_document *json, json_t *value, int depth)
{
	FILE *out = json->document.out;
	uint64_t count = json_array_size(value) + json_object_size(value);
	ssize_t series = json_is_array(value) && !count ?
				 map_get_number(&json->series_indices, (uintptr_t)value) :
				 MAP_ABSENT;
	const char *key;
	json_t *inner;
	size_t i = 0;
	int err = 0;

	if (!count && series == MAP_ABSENT) {
		json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS));
		return 0;
	}

	fputc(json_is_array(value) ? '[' : '{', out);
	if (series != MAP_ABSENT)
		err = print_series(out, &json->series.items[series], depth + 1);
	json_object_foreach(value, key, inner) {
		start_line(out, i++, depth + 1);
		json_print_text(out, key);
		fputs(": ", out);
		err = err ?: print(json, inner, depth + 1);
	}
	json_array_foreach(value, i, inner) {
		start_line(out, i, depth + 1);
		err = err ?: print(json, inner, depth + 1);
	}
	start_line(out, false, depth);
	fputc(json_is_array(value) ? ']' : '}', out);
	return err;
}

static int close_json(struct document *document, int err, struct error *error)
{
	struct json_document *json = json_of(document);

	if (!err) {
		err = print(json, *json->objects, json->is_in_list);
		if (!json->is_in_list)
			fputc('\n', document->out);
		if (err)
			error_set(error, err, "cannot read a list back from its temporary file: %s",
				  strerror(-err));
	}
	json_decref(*json->objects);
	free(json->series.items);
	map_free(&json->series_indices);
	free(json);
	return err;
}

struct document *document_open_json(FILE *out, bool is_in_list, struct error *error)
{
	static const struct renderer_ops ops = {
		.close = close_json,
		.put = put,
		.enter = enter,
		.leave = leave,
		.series = put_series,
	};
	struct json_document *json = malloc(sizeof(*json));

	if (!json) {
		error_no_memory(error);
		return NULL;
	}
	*json = (struct json_document){ { &ops, out }, is_in_list, { json_object() } };
	document_fail(&json->document, *json->objects ? 0 : -ENOMEM, NULL);
	return &json->document;
}
