// SPDX-License-Identifier: GPL-2.0-or-later

#include <inttypes.h>
#include <string.h>

#include "base/notes.h"
#include "base/text.h"
#include "record/warnings.h"

static bool was_asked_for(const struct record_request *request, const struct sampler *sampler,
			  const char *what)
{
	const struct event_list *events = &sampler->counters.events;

	for (size_t i = 0; request->named_its_events && i < events->count; i++)
		if (!strcmp(what, events->items[i].name))
			return true;
	return text_ends_with(what, ROW_NOTE_SUFFIX) || text_after(what, METRIC_NOTE_PREFIX);
}

void warnings_tell_absent(const struct record_request *request, const struct sampler *sampler)
{
	struct error warning;

	notes_for_each(note, sampler->missing) {
		const char *what = note->what;

		if (!was_asked_for(request, sampler, what))
			continue;
		error_set(&warning, 0, "cannot %s %s: %s",
			  text_after(what, METRIC_NOTE_PREFIX) ? "read" : "count", what, note->why);
		request->warn(warning.text);
	}
}

void warnings_tell_lost(const struct record_request *request, const struct sampler *sampler,
			const struct launched_job *job)
{
	uint64_t dropped = sampler->collector.context.dropped_rows;
	struct error warning;
	char rank[32] = "";

	if (job)
		snprintf(rank, sizeof(rank), "rank %" PRIu64 ": ", job->rank);

	notes_for_each(note, sampler->missing) {
		const char *what = note->what;

		if (notes_find(sampler->foreseen, what))
			continue;
		error_set(&warning, 0, "%s%s: %s", rank, what, note->why);
		request->warn(warning.text);
	}
	if (dropped) {
		error_set(
			&warning, 0,
			"%sthe rows of %" PRIu64
			" calls were dropped because a ring was full, though the calls are counted; fix: a larger --ring-rows, or --every",
			rank, dropped);
		request->warn(warning.text);
	}
}
