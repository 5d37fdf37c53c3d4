/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells the user, at the end of a run, which of the functions that were asked for were not timed.
 */
#ifndef PERFVAR_RECORD_SOURCES_ADAPTERS_FUNCTION_NOTES_H
#define PERFVAR_RECORD_SOURCES_ADAPTERS_FUNCTION_NOTES_H

#include "record/sources/adapters/function_plans.h"

/* @where follows the words "never called" in the notes. It is empty, or names this rank. */
void function_notes_add(const struct function_plans *plans, const char *where, struct notes *notes);

/* Returns the manifest's object "functions", with the whole lists of which the notes name a few. */
json_t *function_notes_describe(const struct function_plans *plans);

#endif /* PERFVAR_RECORD_SOURCES_ADAPTERS_FUNCTION_NOTES_H */
