/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lists of what could not be measured and why, as in run.json and the report. */
#ifndef PERFVAR_FORMAT_NOTES_H
#define PERFVAR_FORMAT_NOTES_H

#include "format/json.h"
#include "util/macros.h"

/* Appends {"what": @what, "why": ...} to @notes, unless that is null or has @what. */
void notes_add(json_t *notes, const char *what, const char *why_format, ...) __printf(3, 4);

#endif /* PERFVAR_FORMAT_NOTES_H */
