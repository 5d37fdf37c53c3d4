/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Presents one of TacVar's journals as the CSV file that it would have become. */
#ifndef PERFVAR_RUNFILE_READ_JOURNAL_STREAM_H
#define PERFVAR_RUNFILE_READ_JOURNAL_STREAM_H

#include <stdio.h>

struct journal_stream {
	/* Read the rows from here. */
	FILE *csv;
	/*
	 * Why the rows have ended early: -EPROTO for a later version of the format, -EINVAL for
	 * damage, or -ENOMEM.
	 */
	int err;

	FILE *journal;
	/* The journal's header, followed by the rows that are being converted. */
	struct tacvar_journal_header *piece;
	/* The bytes of rows that the header promises and that have not been converted. */
	size_t unread;
	/* The CSV text of the piece, and the part of it that has not been read. */
	char *text;
	const char *next, *end;
	size_t headings_length;
};

/* The caller keeps @journal, and closes it. Fails with -ENOMEM. */
int journal_stream_open(struct journal_stream *stream, FILE *journal);
void journal_stream_close(struct journal_stream *stream);

#endif /* PERFVAR_RUNFILE_READ_JOURNAL_STREAM_H */
