// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns the sampler's notes into warnings, by their kinds. */

#include <inttypes.h>

#include "record/warnings.h"

static bool was_asked_for(const struct record_request *request, enum note_kind kind)
{
	return kind == NOTE_CALL_DETAIL || kind == NOTE_METRIC ||
	       (kind == NOTE_EVENT && request->named_its_events);
}

void warnings_tell_absent(const struct record_request *request, const struct sampler *sampler)
{
	struct error warning;

	notes_for_each(note, sampler->missing) {
		if (note->kind == NOTE_PRELOAD)
			request->warn(note->why);
		if (!was_asked_for(request, note->kind))
			continue;
		error_set(&warning, 0, "cannot %s %s: %s",
			  note->kind == NOTE_METRIC ? "read" : "count", note->what, note->why);
		request->warn(warning.text);
	}
}

void warnings_tell_lost(const struct record_request *request, const struct sampler *sampler)
{
	struct error warning;
	char rank[32] = "";

	if (sampler->target->is_rank)
		snprintf(rank, sizeof(rank), "rank %" PRIu64 ": ", sampler->target->job.rank);

	notes_for_each(note, sampler->missing) {
		if (notes_find(sampler->foreseen, note->what))
			continue;
		error_set(&warning, 0, "%s%s: %s", rank, note->what, note->why);
		request->warn(warning.text);
	}
	notes_for_each(note, sampler->warnings) {
		error_set(&warning, 0, "%s%s", rank, note->why);
		request->warn(warning.text);
	}
}
