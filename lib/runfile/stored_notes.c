// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts notes to the lists of a manifest, and back. */

#include "runfile/run_folder.h"
#include "runfile/stored_notes.h"

#define LOSS_KEY "spoils_run"

json_t *stored_notes_encode(const struct notes *notes)
{
	json_t *list = notes_to_json(notes);

	for (size_t i = 0; i < json_array_size(list); i++)
		if (notes_get(notes, i)->kind == NOTE_LOSS)
			json_put(json_array_get(list, i), LOSS_KEY, json_true());
	return list;
}

void stored_notes_decode(struct notes *notes, const json_t *list)
{
	const json_t *stored;
	size_t i;

	json_array_foreach(list, i, stored) {
		const char *what = json_get_text(stored, "what", "something");
		enum note_kind kind = NOTE_ABSENT;

		if (json_is_true(json_object_get(stored, LOSS_KEY)))
			kind = NOTE_LOSS;
		else if (!strcmp(what, RUN_NOTE_LEFT_RUNNING))
			kind = NOTE_LEFT_RUNNING;
		notes_add(notes, kind, what, "%s", json_get_text(stored, "why", ""));
	}
}
