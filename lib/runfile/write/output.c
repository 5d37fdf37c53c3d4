// SPDX-License-Identifier: GPL-2.0-or-later
/* Buffers the text and the cells of a file, and writes the buffer when it is full or flushed. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/file.h"
#include "base/text.h"
#include "runfile/run_folder.h"
#include "runfile/write/output.h"

#define MAX_DIGITS 20

int output_open(struct output *output, int fd)
{
	*output = (struct output){ .fd = fd, .buffer = malloc(OUTPUT_BUFFER_SIZE) };
	if (!output->buffer) {
		close(fd);
		return -ENOMEM;
	}
	return 0;
}

void output_close(struct output *output)
{
	if (!output->buffer)
		return;

	output_flush(output);
	/* Network file systems report a full disk only here. */
	if (close(output->fd) && !output->error)
		output->error = errno;
	free(output->buffer);
	output->buffer = NULL;
}

void output_flush(struct output *output)
{
	if (!output->error && file_write(output->fd, output->buffer, output->used) < output->used)
		output->error = errno;
	output->used = 0;
}

void *output_reserve(struct output *output, size_t size)
{
	if (output->used + size > OUTPUT_BUFFER_SIZE)
		output_flush(output);
	return output->buffer + output->used;
}

void output_commit(struct output *output, const void *end)
{
	output->used = (const char *)end - output->buffer;
}

void output_text(struct output *output, const char *text)
{
	size_t length = strlen(text);

	output_commit(output, mempcpy(output_reserve(output, length), text, length));
}

void output_number(struct output *output, uint64_t number)
{
	output_commit(output, text_put_u64(output_reserve(output, MAX_DIGITS), number));
}

void output_cell(struct output *output, uint64_t number)
{
	output_text(output, ",");
	output_number(output, number);
}

void output_cell_if(struct output *output, bool is_known, uint64_t number)
{
	output_text(output, ",");
	if (is_known)
		output_number(output, number);
}

static void put_in_buffer(void *cursor, char byte)
{
	char **next = cursor;

	*(*next)++ = byte;
}

void output_quoted(struct output *output, const char *text, bool always_quotes)
{
	size_t length = strlen(text);
	char *next = output_reserve(output, CELL_MAX_SIZE(length));

	cell_write(put_in_buffer, &next, text, length, always_quotes);
	output_commit(output, next);
}

void output_end_row(struct output *output)
{
	output_text(output, "\n");
	output->rows++;
}
