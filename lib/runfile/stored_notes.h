/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Notes as a manifest stores them, in its lists "missing" and "passed_over". */
#ifndef PERFVAR_RUNFILE_STORED_NOTES_H
#define PERFVAR_RUNFILE_STORED_NOTES_H

#include "base/notes.h"

json_t *stored_notes_encode(const struct notes *notes);

/*
 * Adds the notes of a stored @list to @notes. The format keeps only the kinds NOTE_LOSS and
 * NOTE_LEFT_RUNNING, so all other notes come back as NOTE_ABSENT.
 */
void stored_notes_decode(struct notes *notes, const json_t *list);

#endif /* PERFVAR_RUNFILE_STORED_NOTES_H */
