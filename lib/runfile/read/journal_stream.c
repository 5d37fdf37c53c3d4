// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts a journal a piece at a time, so that memory does not grow with its rows. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "runfile/read/journal_stream.h"
#include "runfile/tacvar_journal.h"

/* This is many times the largest row. */
#define PIECE_SIZE (256UL << 10)

/* Reads as many whole rows as fit the piece, and returns their size. */
static size_t read_rows(struct journal_stream *stream)
{
	const char *rows = (const char *)(stream->piece + 1);
	size_t got = fread(stream->piece + 1, 1, MIN(stream->unread, PIECE_SIZE), stream->journal);
	size_t whole = 0;

	while (whole + sizeof(struct tacvar_journal_row) <= got) {
		const struct tacvar_journal_row *row = (const void *)(rows + whole);
		size_t size = tacvar_journal_row_size(stream->piece->nr_events, row->source_length);

		if (size > got - whole)
			break;
		whole += size;
	}
	fseeko(stream->journal, -(off_t)(got - whole), SEEK_CUR);
	stream->unread -= whole;
	return whole;
}

/* Converts the header and @size bytes of rows behind it, as if they were a journal. */
static int convert(struct journal_stream *stream, size_t size)
{
	size_t length = 0;
	FILE *out;
	int err;

	free(stream->text);
	stream->text = NULL;
	out = open_memstream(&stream->text, &length);
	if (!out)
		return -ENOMEM;
	stream->piece->end = sizeof(*stream->piece) + size;
	err = tacvar_journal_print(stream->piece, stream->piece->end, out);
	if (fclose(out))
		return -ENOMEM;
	stream->next = stream->text;
	stream->end = stream->text + length;
	return err;
}

static ssize_t read_text(void *data, char *buffer, size_t size)
{
	struct journal_stream *stream = data;

	if (stream->next == stream->end && stream->unread && !stream->err) {
		size_t whole = read_rows(stream);

		stream->err = whole ? convert(stream, whole) : -EINVAL;
		if (stream->err)
			return 0;
		/* Each piece starts with the line of headings, which has been given once. */
		stream->next += stream->headings_length;
	}

	size = MIN(size, (size_t)(stream->end - stream->next));
	if (size) {
		memcpy(buffer, stream->next, size);
		stream->next += size;
	}
	return (ssize_t)size;
}

int journal_stream_open(struct journal_stream *stream, FILE *journal)
{
	struct tacvar_journal_header *header = malloc(sizeof(*header) + PIECE_SIZE);

	*stream = (struct journal_stream){ .journal = journal, .piece = header, .err = -EINVAL };
	stream->csv = header ? fopencookie(stream, "r",
					   (cookie_io_functions_t){ .read = read_text }) :
			       NULL;
	if (!stream->csv) {
		free(header);
		return -ENOMEM;
	}

	if (fread(header, sizeof(*header), 1, journal) == 1) {
		stream->unread = MAX(header->end, sizeof(*header)) - sizeof(*header);
		stream->err = convert(stream, 0);
		stream->headings_length = stream->end - stream->next;
	}
	return 0;
}

void journal_stream_close(struct journal_stream *stream)
{
	fclose(stream->csv);
	free(stream->piece);
	free(stream->text);
}
