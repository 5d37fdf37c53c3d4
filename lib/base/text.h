/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text handling that does not depend on the locale. */
#ifndef PERFVAR_BASE_TEXT_H
#define PERFVAR_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Accepts decimal digits and nothing else. Fails with -EINVAL or -ERANGE. */
int text_to_u64(const char *text, uint64_t *value);

/* Reads the number that starts at *text, and moves past it. */
int text_take_u64(const char **text, uint64_t *value);

/* Accepts a finite decimal number, with or without an exponent. Fails with -EINVAL. */
int text_to_real(const char *text, double *value);

/*
 * The same with a decimal point or comma. Fails with -EDOM if the mark is the @doubtful one and
 * could as well stand between thousands.
 */
int text_to_local_real(const char *text, char doubtful, double *value);

#define TEXT_UTF8_MARK "\xef\xbb\xbf"
#define TEXT_DECIMAL_SIZE 400

/* With at most @decimals places, and no zeros at the end. Returns @out. */
char *text_put_decimal(char out[TEXT_DECIMAL_SIZE], double value, int decimals);

/* Writes up to 20 digits, with no terminator, and returns their end. */
char *text_put_u64(char *out, uint64_t value);

/* Returns what follows @prefix, or null if @text does not start with it. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Room for the escaped form of @length bytes. */
#define TEXT_ESCAPED_SIZE(length) (4 * (length) + 1)

/*
 * Makes any bytes safe for a terminal and for JSON: control characters and
 * invalid UTF-8 become \xNN. Escaping twice changes nothing more.
 */
char *text_escape(char *out, const char *text);

/* The escaped form in memory to free(), or null. */
char *text_escape_dup(const char *text);

/* Finds the nearest of several names, for "did you mean". Start with only @wanted. */
struct text_match {
	const char *wanted;
	const char *nearest;
	size_t distance;
};

void text_match_offer(struct text_match *match, const char *name);

#endif /* PERFVAR_BASE_TEXT_H */
