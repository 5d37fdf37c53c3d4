/* SPDX-License-Identifier: MIT */
/* The private interface between the parts of libtacvar_measure.a and the suites' adapters. */
#ifndef PERFVAR_COMPAT_TACVAR_INTERNAL_H
#define PERFVAR_COMPAT_TACVAR_INTERNAL_H

#include "base/macros.h"
#include "compat/tacvar/journal.h"

/* Prints a message on standard error, and returns @err. */
int tacvar_warn(int err, const char *format, ...) __printf(2, 3);

/* Creates or finds the data folder, and stores its absolute path. Returns 0 or a negative errno. */
int tacvar_choose_folder(char folder[PATH_MAX], const struct tacvar_settings *settings,
			 const tacvar_context_t *context);

/* Like tacvar_init(), but does not open the counters. */
int tacvar_start(const tacvar_context_t *context, const struct tacvar_settings *settings);

/* Returns the names and numbers given to the last tacvar_init(), or null before the first. */
const struct tacvar_journal_header *tacvar_identity(void);

/* Discards the rows that the calling thread has added so far. */
void tacvar_discard_rows(void);

#endif /* PERFVAR_COMPAT_TACVAR_INTERNAL_H */
