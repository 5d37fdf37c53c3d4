// SPDX-License-Identifier: GPL-2.0-or-later
/* Unpacks, converts and normalises a file one chunk at a time. */

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

#include "base/byte_order_mark.h"
#include "base/decoder.h"
#include "base/error.h"

#define CHUNK 32768

struct decoder {
	int fd;
#ifdef HAVE_ZLIB
	gzFile unpacker;
#endif
	bool is_utf16, after_return, has_started;
	iconv_t converter;
	struct error problem;
	unsigned long long offset;
	size_t nr_raw, next, length;
	char raw[CHUNK];
	/* Two bytes of UTF-16 become at most three of UTF-8. */
	char text[CHUNK * 3 / 2 + 1];
};

#ifdef HAVE_ZLIB
static size_t read_raw(struct decoder *decoder, char *buffer, size_t size)
{
	int got = gzread(decoder->unpacker, buffer, size), code;

	gzerror(decoder->unpacker, &code);
	if (code == Z_ERRNO)
		error_set(&decoder->problem, 0, "%s", strerror(errno));
	else if (code != Z_OK)
		error_set(&decoder->problem, 0, "its gzip data is %s; copy it again",
			  code == Z_BUF_ERROR ? "cut off" : "damaged");
	return MAX(got, 0);
}

static bool open_raw(struct decoder *decoder)
{
	decoder->unpacker = gzdopen(decoder->fd, "r");
	return decoder->unpacker;
}

static void close_raw(struct decoder *decoder)
{
	gzclose(decoder->unpacker);
}
#else
static size_t read_raw(struct decoder *decoder, char *buffer, size_t size)
{
	size_t filled = 0;
	ssize_t got = 0;

	while (filled < size && (got = read(decoder->fd, buffer + filled, size - filled)) > 0)
		filled += got;
	if (got < 0)
		error_set(&decoder->problem, 0, "%s", strerror(errno));
	return filled;
}

static bool open_raw(struct decoder *decoder)
{
	return true;
}

static void close_raw(struct decoder *decoder)
{
	close(decoder->fd);
}
#endif

/* UTF-16 shows by its byte order mark, or else by the zero bytes of ASCII characters. */
static void detect_utf16(struct decoder *decoder)
{
	const char *raw = decoder->raw;
	enum byte_order_mark mark = byte_order_mark(raw, decoder->nr_raw);
	bool is_little = mark == MARK_UTF16_LE || (raw[0] && !raw[1] && raw[2] && !raw[3]);
	bool is_big = mark == MARK_UTF16_BE || (!raw[0] && raw[1] && !raw[2] && raw[3]);

	if (decoder->nr_raw < 4 || (!is_little && !is_big))
		return;
	decoder->converter = iconv_open("UTF-8", is_little ? "UTF-16LE" : "UTF-16BE");
	decoder->is_utf16 = (long)decoder->converter != -1;
	if (!decoder->is_utf16)
		error_set(&decoder->problem, 0, "it is in UTF-16; save it as UTF-8");
}

/* Converts the raw bytes to UTF-8. A character that is cut in two waits for the next chunk. */
static void convert(struct decoder *decoder, bool is_last)
{
	size_t room = sizeof(decoder->text) - 1;
	char *from = decoder->raw, *to = decoder->text;

	if (!decoder->is_utf16) {
		to = mempcpy(to, from, decoder->nr_raw);
		decoder->nr_raw = 0;
	} else if (iconv(decoder->converter, &from, &decoder->nr_raw, &to, &room) == (size_t)-1 &&
		   (errno != EINVAL || is_last)) {
		error_set(&decoder->problem, 0, "its UTF-16 is damaged; save it as UTF-8");
	}
	memmove(decoder->raw, from, decoder->nr_raw);
	*to = '\0';
	decoder->length = to - decoder->text;
}

/* Turns CR and CR LF into LF, also where a chunk ends between the two. */
static void normalise_newlines(struct decoder *decoder)
{
	char *to = decoder->text;

	if (!decoder->after_return && !memchr(to, '\r', decoder->length))
		return;
	for (const char *from = to; *from; from++) {
		if (*from != '\n' || !decoder->after_return)
			*to++ = (char)(*from == '\r' ? '\n' : *from);
		decoder->after_return = *from == '\r';
	}
	*to = '\0';
	decoder->length = to - decoder->text;
}

/* Decodes the next chunk. Returns false at the end of the file, or after a problem. */
static bool fill(struct decoder *decoder)
{
	bool is_first = !decoder->has_started;
	size_t got;

	if (*decoder->problem.text)
		return false;
	got = read_raw(decoder, decoder->raw + decoder->nr_raw, CHUNK - decoder->nr_raw);
	decoder->nr_raw += got;
	decoder->has_started = true;
	if (is_first)
		detect_utf16(decoder);
	convert(decoder, !got);

	if (strlen(decoder->text) < decoder->length) {
		decoder->length = strlen(decoder->text);
		error_set(
			&decoder->problem, 0,
			"it is not text, since it has a zero at byte %llu; unpack it, or save it as text",
			decoder->offset + decoder->length);
	}
	decoder->offset += decoder->length;
	normalise_newlines(decoder);
	decoder->next = 0;
	if (is_first && byte_order_mark(decoder->text, decoder->length) == MARK_UTF8)
		decoder->next = UTF8_MARK_SIZE;
	return got;
}

struct decoder *decoder_open(int fd)
{
	struct decoder *decoder = calloc(1, sizeof(*decoder));

	if (decoder)
		decoder->fd = fd;
	if (!decoder || !open_raw(decoder)) {
		close(fd);
		free(decoder);
		return NULL;
	}
	fill(decoder);
	return decoder;
}

void decoder_close(struct decoder *decoder)
{
	if (decoder->is_utf16)
		iconv_close(decoder->converter);
	close_raw(decoder);
	free(decoder);
}

const char *decoder_head(const struct decoder *decoder)
{
	return decoder->text + decoder->next;
}

ssize_t decoder_read(struct decoder *decoder, char *buffer, size_t size)
{
	while (decoder->next == decoder->length)
		if (!fill(decoder))
			return 0;

	size = MIN(size, decoder->length - decoder->next);
	memcpy(buffer, decoder->text + decoder->next, size);
	decoder->next += size;
	return (ssize_t)size;
}

const char *decoder_problem(const struct decoder *decoder)
{
	return *decoder->problem.text ? decoder->problem.text : NULL;
}
