/* SPDX-License-Identifier: MIT */
/*
 * Writes one thread's rows to a journal, a mapped file with the layout of runfile/tacvar_journal.h.
 * Adding a row takes no system call, and the rows that were added survive a crash.
 * The functions return 0 or a negative errno.
 */
#ifndef PERFVAR_COMPAT_TACVAR_JOURNAL_H
#define PERFVAR_COMPAT_TACVAR_JOURNAL_H

#include <limits.h>

#include "compat/tacvar/config.h"
#include "runfile/tacvar_journal.h"

struct tacvar_journal {
	/* The start and the size of the mapping. */
	struct tacvar_journal_header *header;
	size_t size;
	/* The path of the file, without the suffix. */
	char path[PATH_MAX];
};

/* Creates and maps a journal in @folder, under an unused name that is made from @header. */
int tacvar_journal_create(struct tacvar_journal *journal, const char *folder,
			  const struct tacvar_journal_header *header);

/* Makes the journal at least @size bytes long. The mapping may move. */
int tacvar_journal_grow(struct tacvar_journal *journal, size_t size);

/*
 * Replaces the journal's file with a CSV file, or only removes it if it has no rows. The journal
 * stays mapped.
 */
int tacvar_journal_convert(const struct tacvar_journal *journal);

#endif /* PERFVAR_COMPAT_TACVAR_JOURNAL_H */
