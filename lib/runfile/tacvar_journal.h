/* SPDX-License-Identifier: MIT */
/*
 * The stored layout of a TacVar journal, which holds the rows that one thread has measured, and
 * its conversion to TacVar's CSV. A journal is a header followed by rows of varying size, in the
 * writer's byte order. A killed program leaves its journals behind, so the layout may change only
 * with a new version. Documentation/suites.rst describes the format.
 */
#ifndef PERFVAR_RUNFILE_TACVAR_JOURNAL_H
#define PERFVAR_RUNFILE_TACVAR_JOURNAL_H

#include <stdint.h>
#include <stdio.h>

#define TACVAR_JOURNAL_MAGIC "pvtacvar"
#define TACVAR_JOURNAL_VERSION 1
#define TACVAR_JOURNAL_SUFFIX ".journal"

#define TACVAR_NAME_SIZE 64
#define TACVAR_JOURNAL_EVENTS_SIZE 1024
#define TACVAR_JOURNAL_MAX_EVENTS 12
/* The writer cuts a row's source text to this many bytes. */
#define TACVAR_MAX_SOURCE 4095

/* Stands for a count that could not be read. The CSV has an empty cell for it. */
#define TACVAR_JOURNAL_UNKNOWN UINT64_MAX
/* The region_id of a row that times one step of a benchmark. */
#define TACVAR_JOURNAL_STEP_REGION 1000

struct tacvar_journal_header {
	char magic[8];
	uint32_t version, nr_events;
	/* The offset in the file at which the last complete row ends. */
	uint64_t end;
	int32_t rank, thread, pid, reserved;
	char suite[TACVAR_NAME_SIZE], benchmark[TACVAR_NAME_SIZE], klass[TACVAR_NAME_SIZE];
	char test_tag[TACVAR_NAME_SIZE], timer[TACVAR_NAME_SIZE], backend[TACVAR_NAME_SIZE];
	/* The names of the counter events, separated by commas. */
	char events[TACVAR_JOURNAL_EVENTS_SIZE];
};

struct tacvar_journal_row {
	uint64_t raw_start, raw_stop;
	int64_t elapsed_ns;
	int32_t region_id, cpu_start, cpu_stop;
	uint32_t source_length;
	/* Each event's start, stop and delta. The source text follows, padded to 8 bytes. */
	uint64_t counts[];
};

/* Returns the bytes that a row takes, with its counts and its padded source text. */
static inline size_t tacvar_journal_row_size(size_t nr_events, size_t source_length)
{
	return sizeof(struct tacvar_journal_row) + 3 * sizeof(uint64_t) * nr_events +
	       (source_length + 7) / 8 * 8;
}

/*
 * Prints the journal of @size bytes at @header as CSV. Returns 0, or -EPROTO if the journal is of
 * a later version. Returns -EINVAL if it is damaged, after printing the rows before the damage.
 */
int tacvar_journal_print(const struct tacvar_journal_header *header, size_t size, FILE *out);

/* Prints a comma and then @text, in a form that a spreadsheet will not take for a formula. */
void tacvar_print_cell(FILE *out, const char *text, size_t length);

#endif /* PERFVAR_RUNFILE_TACVAR_JOURNAL_H */
