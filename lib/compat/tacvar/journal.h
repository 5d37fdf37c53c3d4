/* SPDX-License-Identifier: MIT */
/*
 * One thread's rows, in a mapped file. Adding one takes no system call, and what has been
 * added is there after a crash. Documentation/suites.rst describes the format.
 */
#ifndef PERFVAR_COMPAT_TACVAR_JOURNAL_H
#define PERFVAR_COMPAT_TACVAR_JOURNAL_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "compat/tacvar/config.h"

#define TACVAR_JOURNAL_MAGIC "pvtacvar"
#define TACVAR_JOURNAL_VERSION 1
#define TACVAR_JOURNAL_SUFFIX ".journal"
#define TACVAR_NAME_SIZE 64
#define TACVAR_MAX_SOURCE 4095

struct tacvar_journal_header {
	char magic[8];
	uint32_t version, nr_events;
	/* Where the last whole row ends. */
	uint64_t end;
	int32_t rank, thread, pid, reserved;
	char suite[TACVAR_NAME_SIZE], benchmark[TACVAR_NAME_SIZE], klass[TACVAR_NAME_SIZE];
	char test_tag[TACVAR_NAME_SIZE], timer[TACVAR_NAME_SIZE], backend[TACVAR_NAME_SIZE];
	char events[TACVAR_VALUE_SIZE];
};

struct tacvar_journal_row {
	uint64_t raw_start, raw_stop;
	int64_t elapsed_ns;
	int32_t region_id, cpu_start, cpu_stop;
	uint32_t source_length;
	/* Each event's start, stop and delta; then the source, padded to 8 bytes. */
	uint64_t counts[];
};

struct tacvar_journal {
	struct tacvar_journal_header *header;
	size_t size;
	/* Without its suffix. */
	char path[PATH_MAX];
};

static inline size_t tacvar_journal_row_size(size_t nr_events, size_t source_length)
{
	return sizeof(struct tacvar_journal_row) + 3 * sizeof(uint64_t) * nr_events +
	       (source_length + 7) / 8 * 8;
}

/* Failures are negative errnos. */
int tacvar_journal_create(struct tacvar_journal *journal, const char *folder,
			  const struct tacvar_journal_header *header);
int tacvar_journal_grow(struct tacvar_journal *journal, size_t size);

/* Replaces its file by a CSV file, or by none if it is empty. It stays mapped. */
int tacvar_journal_convert(const struct tacvar_journal *journal);

/*
 * Prints the whole rows of @size bytes of a journal. Fails with -EPROTO for a later version,
 * and with -EINVAL, after the rows that are good, if it is damaged.
 */
int tacvar_journal_print(const struct tacvar_journal_header *header, size_t size, FILE *out);

/* After a comma, and so that a spreadsheet takes it for text. */
void tacvar_print_cell(FILE *out, const char *text, size_t length);

#endif /* PERFVAR_COMPAT_TACVAR_JOURNAL_H */
