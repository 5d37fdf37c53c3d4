/* SPDX-License-Identifier: MIT */
/* What the parts of libtacvar_measure.a and the adapters share. */
#ifndef PERFVAR_COMPAT_TACVAR_INTERNAL_H
#define PERFVAR_COMPAT_TACVAR_INTERNAL_H

#include "base/macros.h"
#include "compat/tacvar/journal.h"

/* Returns @err. */
int tacvar_warn(int err, const char *format, ...) __printf(2, 3);

/* Creates or finds the data folder, and gives its absolute path. */
int tacvar_choose_folder(char folder[PATH_MAX], const struct tacvar_settings *settings,
			 const tacvar_context_t *context);

/* tacvar_init(), but for the counters. */
int tacvar_start(const tacvar_context_t *context, const struct tacvar_settings *settings);

/* Of the last tacvar_init(); null before it. */
const struct tacvar_journal_header *tacvar_identity(void);

/* Forgets the calling thread's rows. */
void tacvar_discard_rows(void);

#endif /* PERFVAR_COMPAT_TACVAR_INTERNAL_H */
