/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lists of what could not be measured and why, as in run.json and the report. */
#ifndef PERFVAR_BASE_NOTES_H
#define PERFVAR_BASE_NOTES_H

#include "base/json.h"
#include "base/macros.h"

/* Appends {"what": @what, "why": ...} to @notes, unless that is null or has @what. */
void notes_add(json_t *notes, const char *what, const char *why_format, ...) __printf(3, 4);

/* Like notes_add(), but replaces an earlier note on @what. */
void notes_set(json_t *notes, const char *what, const char *why_format, ...) __printf(3, 4);

/* Like notes_set(), for something that makes the run's figures wrong, and so the run incomplete. */
void notes_set_loss(json_t *notes, const char *what, const char *why_format, ...) __printf(3, 4);
bool notes_is_loss(const json_t *note);

/* Returns the note on @what, or null. */
json_t *notes_find(const json_t *notes, const char *what);

#endif /* PERFVAR_BASE_NOTES_H */
