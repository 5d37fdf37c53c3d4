/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells the user what the program's threads could not record, why, and what to do about it. */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_RING_NOTES_H
#define PERFVAR_RECORD_SOURCES_REGIONS_RING_NOTES_H

#include "base/notes.h"
#include "record/sources/regions/ring_reader.h"

/* Notes the errors that a ring's threads have met. */
void ring_notes_take(struct ring_reader *reader);

/* Notes that threads got no ring because of the errno @error. @nr_calls is zero if unknown. */
void ring_notes_no_ring(struct ring_context *context, int error, uint64_t nr_calls);

/* Notes that perfvar itself could not take the rings of @pid, because of the errno @error. */
void ring_notes_refused(struct ring_context *context, pid_t pid, int error);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_RING_NOTES_H */
