/* SPDX-License-Identifier: MIT */
/*
 * Recognises the byte order mark that some editors and spreadsheets put at the start of a text
 * file. The function is inline so that the libraries that need only libc can use it too.
 */
#ifndef PERFVAR_BASE_BYTE_ORDER_MARK_H
#define PERFVAR_BASE_BYTE_ORDER_MARK_H

#include <string.h>

#define UTF8_MARK_SIZE 3

enum byte_order_mark {
	MARK_NONE,
	/* The text is in UTF-8, and starts after UTF8_MARK_SIZE bytes. */
	MARK_UTF8,
	MARK_UTF16_LE,
	MARK_UTF16_BE,
};

/* Returns the mark with which the @length bytes at @text start. */
static inline enum byte_order_mark byte_order_mark(const char *text, size_t length)
{
	if (length >= UTF8_MARK_SIZE && !memcmp(text, "\xef\xbb\xbf", UTF8_MARK_SIZE))
		return MARK_UTF8;
	if (length >= 2 && !memcmp(text, "\xff\xfe", 2))
		return MARK_UTF16_LE;
	if (length >= 2 && !memcmp(text, "\xfe\xff", 2))
		return MARK_UTF16_BE;
	return MARK_NONE;
}

#endif /* PERFVAR_BASE_BYTE_ORDER_MARK_H */
