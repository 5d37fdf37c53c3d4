// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Formats counts as cells. An absent event has no column, and a hardware event has a second one for
 * the share of the time during which it was counted.
 */

#include "base/text.h"
#include "record/sources/counters/counter_log.h"

void counter_log_header(struct output *output, const struct event_list *events)
{
	output_text(output, "time_ns,scope,pid,tid,name");
	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->items[i];

		if (event->source == EVENT_ABSENT)
			continue;

		output_text(output, ",");
		output_text(output, event->name);
		output_text(output, event_unit_suffix(event));
		if (!event_is_software(event)) {
			output_text(output, ",");
			output_text(output, event->name);
			output_text(output, RUN_COVERAGE_SUFFIX);
		}
	}
	output_text(output, "\n");
}

static void write_name(struct output *output, const char *name)
{
	char escaped[TEXT_ESCAPED_SIZE(THREAD_NAME_SIZE)];

	output_text(output, ",");
	output_quoted(output, text_escape(escaped, name), true);
}

static void write_count(struct output *output, const struct event *event, const struct count *count)
{
	if (!count->known) {
		output_text(output, event_is_software(event) ? "," : ",,");
		return;
	}
	output_cell(output, count->value);
	if (!event_is_software(event))
		output_cell(output, count->coverage_ppm);
}

void counter_log_row(struct output *output, const struct event_list *events, uint64_t time_ns,
		     const char *scope, const struct thread_id *thread, const struct count *counts)
{
	output_number(output, time_ns);
	output_text(output, ",");
	output_text(output, scope);
	if (thread) {
		output_cell(output, thread->pid);
		output_cell(output, thread->tid);
		write_name(output, thread->name);
	} else {
		output_text(output, ",,,");
	}

	for (size_t i = 0; i < events->count; i++)
		if (events->items[i].source != EVENT_ABSENT)
			write_count(output, &events->items[i], &counts[i]);
	output_end_row(output);
}
