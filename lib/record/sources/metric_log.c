// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives each metric a unique heading, and formats the rows. */

#include <errno.h>
#include <stdio.h>

#include "base/map.h"
#include "base/notes.h"
#include "base/text.h"
#include "record/sources/metric_log.h"
#include "runfile/run_folder.h"

#define TIME_HEADING "time_ns"
#define HEADING_SIZE (2 * METRIC_MAX_SPEC)
/*
 * perfvar's reader takes lines of up to 65536 bytes. The margin is for the guard, the quotes and
 * the comma that each heading may get.
 */
#define MAX_HEADER_SIZE 60000

void metric_note_absent(struct notes *notes, const char *name, const char *why)
{
	char what[HEADING_SIZE];

	snprintf(what, sizeof(what), "metric %s", name);
	notes_add(notes, NOTE_METRIC, what, "%s", why);
}

/*
 * Returns false if @heading is taken. Like a spreadsheet, perfvar's reader does not tell headings
 * apart by case or by spaces.
 */
static bool claim_heading(struct map *taken, const char *heading)
{
	char folded[TEXT_ESCAPED_SIZE(HEADING_SIZE)], *out = folded;

	for (const char *in = text_escape(folded, heading); *in; in++)
		if (*in != ' ')
			*out++ = *in >= 'A' && *in <= 'Z' ? *in - 'A' + 'a' : *in;
	*out = '\0';
	return map_get(taken, folded) == MAP_ABSENT && !map_put(taken, folded, 0);
}

static json_t *describe(const struct metric *metric, struct map *taken)
{
	const char *unit = metric->spec.unit;
	char name[HEADING_SIZE], heading[2 * HEADING_SIZE];

	for (int copy = 1; copy <= METRIC_SET_MAX + 1; copy++) {
		snprintf(name, sizeof(name), copy > 1 ? "%s #%d" : "%s", metric->name, copy);
		snprintf(heading, sizeof(heading), *unit ? "%s (%s)" : "%s", name, unit);
		heading[HEADING_SIZE - 1] = '\0';
		if (claim_heading(taken, heading))
			break;
	}
	return json_pack("{s:o, s:o, s:o, s:o, s:b}", "name", json_text(name), "column",
			 json_text(heading), "unit", json_text(*unit ? unit : NULL), "path",
			 json_text(metric->path), "point", metric->spec.is_point);
}

int metric_log_open(struct metric_log *log, struct metric_set *set, struct notes *missing,
		    struct error *error)
{
	struct map taken = { 0 };
	size_t header_size = 0;

	*log = (struct metric_log){ .set = set, .description = json_array(), .missing = missing };
	claim_heading(&taken, TIME_HEADING);
	array_for_each(metric, &set->metrics) {
		json_t *described = describe(*metric, &taken);

		for (const char *c = json_get_text(described, "column", ""); *c; c++)
			header_size += 1 + (*c == '"');
		json_array_append_new(log->description, described);
	}
	map_free(&taken);

	if (json_array_size(log->description) != set->metrics.count)
		return error_no_memory(error);
	if (header_size > MAX_HEADER_SIZE)
		return error_set(error, -E2BIG,
				 "the metrics' names have over %d bytes in all; give shorter ones",
				 MAX_HEADER_SIZE);
	return 0;
}

void metric_log_close(struct metric_log *log)
{
	json_decref(log->description);
	log->description = NULL;
}

void metric_log_read(struct metric_log *log)
{
	struct error why;

	metric_set_read(log->set);
	for (size_t i = 0; i < log->set->metrics.count; i++) {
		const struct metric *metric = log->set->metrics.items[i];

		if (metric->state == METRIC_KNOWN || log->has_note[i])
			continue;
		log->has_note[i] = true;
		metric_explain(metric, &why);
		metric_note_absent(log->missing,
				   json_get_text(json_array_get(log->description, i), "column", ""),
				   why.text);
	}
}

void metric_log_header(struct metric_log *log)
{
	const json_t *described;
	size_t i;

	if (!log->is_timeless)
		output_text(log->output, TIME_HEADING);
	json_array_foreach(log->description, i, described) {
		const char *heading = json_get_text(described, "column", "");

		if (i || !log->is_timeless)
			output_text(log->output, ",");
		output_quoted(log->output, heading, false);
	}
	output_text(log->output, "\n");
}

void metric_log_row(struct metric_log *log, uint64_t time_ns)
{
	bool is_first = log->is_timeless;

	if (!log->is_timeless)
		output_number(log->output, time_ns);
	array_for_each(metric, &log->set->metrics) {
		char *out = output_reserve(log->output, 1 + METRIC_TEXT_SIZE);

		if (!is_first)
			*out++ = ',';
		if ((*metric)->state == METRIC_KNOWN)
			out += strlen(metric_to_text(out, &(*metric)->value));
		output_commit(log->output, out);
		is_first = false;
	}
	output_end_row(log->output);
}
