// SPDX-License-Identifier: MIT
/* Extracts a metric's value from a row or from bytes, and explains why it has none. */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "runtime/metrics/file.h"
#include "runtime/metrics/metric.h"

#define PLACE_SIZE 256

enum metric_kind metric_kind(const struct metric *metric)
{
	enum metric_kind kind = metric->spec.type->kind;

	if (metric->spec.factor != 0)
		return METRIC_REAL;
	return kind == METRIC_UNSIGNED && metric->spec.is_delta ? METRIC_SIGNED : kind;
}

static void finish_value(struct metric *metric, const char *complaint)
{
	if (!complaint && metric->spec.is_delta) {
		if (!metric->has_base)
			metric->base = metric->value;
		metric->has_base = true;
		complaint = metric_subtract(&metric->value, &metric->base);
	}
	if (!complaint && metric->spec.factor != 0)
		complaint = metric_multiply(&metric->value, metric->spec.factor);

	metric->complaint = complaint;
	metric->state = complaint ? METRIC_BAD_NUMBER : METRIC_KNOWN;
}

static void take_text(struct metric *metric, const char *text, const char *end)
{
	size_t length = 0;

	finish_value(metric, metric_from_text(&metric->value, metric->spec.type, text, end));
	for (; metric->complaint && text < end && length + 1 < METRIC_EXCERPT_SIZE; text++)
		metric->excerpt[length++] = *text >= ' ' && *text <= '~' ? *text : '?';
	metric->excerpt[length] = '\0';
}

/*
 * A run of separators counts as one, and separators at either end do not count. The loop has a
 * single exit, since after a sleep every branch is likely to be mispredicted.
 */
static void take_column(struct metric *metric, const char *text, const char *end)
{
	uint64_t column = metric->spec.column, seen = 0;
	char separator = metric->spec.separator;
	bool was_inside = false;

	for (; (text < end) & (seen <= column); text++) {
		bool is_inside = *text != separator;

		seen += is_inside > was_inside;
		was_inside = is_inside;
	}

	metric->columns_seen = seen;
	if (seen > column)
		take_text(metric, text - 1, memchr(text, separator, end - text) ?: end);
	else
		metric->state = METRIC_NO_COLUMN;
}

/* Returns what follows the key, or null if the row does not start with it. */
static const char *after_key(const struct metric_spec *spec, const char *text, const char *end)
{
	while (text < end && (*text == ' ' || *text == '\t'))
		text++;
	if ((size_t)(end - text) < spec->key_length ||
	    memcmp(text, spec->key, spec->key_length) != 0)
		return NULL;
	return text + spec->key_length;
}

void metric_offer_row(struct metric *metric, uint64_t row, const char *text, const char *end)
{
	const struct metric_spec *spec = &metric->spec;
	const char *rest = spec->key_length ? after_key(spec, text, end) : text;

	if (!rest || (spec->key_length && metric->rows_seen++ != spec->row))
		return;

	metric->row = row;
	if (!spec->key_length || spec->has_column) {
		take_column(metric, text, end);
		return;
	}
	while (rest < end && (*rest == ' ' || *rest == spec->separator || strchr("\t:=", *rest)))
		rest++;
	take_text(metric, rest,
		  memchr(rest, spec->separator == ' ' ? '\n' : spec->separator, end - rest) ?: end);
}

void metric_take_bytes(struct metric *metric, const void *bytes)
{
	finish_value(metric, metric_from_bytes(&metric->value, metric->spec.type, bytes));
}

static void describe_place(const struct metric *metric, char place[PLACE_SIZE])
{
	const struct metric_spec *spec = &metric->spec;
	bool has_row = metric->state == METRIC_NO_COLUMN || metric->state == METRIC_BAD_NUMBER;
	int length;

	if (spec->type->size) {
		snprintf(place, PLACE_SIZE, "byte %" PRIu64, spec->offset);
		return;
	}

	if (spec->key_length && !has_row)
		length = snprintf(place, PLACE_SIZE, "row '%.100s'", spec->key);
	else
		length = snprintf(place, PLACE_SIZE, "row %" PRIu64,
				  has_row ? metric->row : spec->row);
	if (!spec->key_length || spec->has_column)
		snprintf(place + length, PLACE_SIZE - length, ", column %" PRIu64, spec->column);
}

static void describe_cause(const struct metric *metric, struct error *cause)
{
	switch (metric->state) {
	case METRIC_NO_ROW:
		error_set(cause, 0, "the file has %" PRIu64 " %srow(s), and r= counts from 0",
			  metric->rows_seen, *metric->spec.key ? "such " : "");
		break;
	case METRIC_NO_COLUMN:
		error_set(cause, 0,
			  "the row has %" PRIu64
			  " column(s); c= counts from 0, and s= sets the separator",
			  metric->columns_seen);
		break;
	case METRIC_NO_BYTES:
		error_set(cause, 0, "the file ends before the value does; check b= and the type");
		break;
	case METRIC_BAD_NUMBER:
		error_set(cause, 0, "%s%s%s %s; check the place and the type",
			  *metric->excerpt ? "'" : "the value", metric->excerpt,
			  *metric->excerpt ? "'" : "", metric->complaint);
		break;
	default:
		error_set(cause, 0, "%s", metric_file_strerror(metric->file_error));
	}
}

void metric_explain(const struct metric *metric, struct error *why)
{
	char place[PLACE_SIZE];
	struct error cause;

	describe_place(metric, place);
	describe_cause(metric, &cause);
	error_set(why, 0, "%.600s: %s: %s", metric->path, place, cause.text);
}
