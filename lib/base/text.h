/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text handling that does not depend on the locale. */
#ifndef PERFVAR_BASE_TEXT_H
#define PERFVAR_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Parses decimal digits and nothing else. Returns 0, -EINVAL or -ERANGE. */
int text_to_u64(const char *text, uint64_t *value);

/* Like text_to_u64(), but stops after the digits and moves *@text past them. */
int text_take_u64(const char **text, uint64_t *value);

/* Parses a finite decimal number, with or without an exponent. Returns 0 or -EINVAL. */
int text_to_real(const char *text, double *value);

/*
 * Like text_to_real(), with a decimal point or a decimal comma. Returns -EDOM if the number has the
 * mark @doubtful at a place where it could also separate thousands.
 */
int text_to_local_real(const char *text, char doubtful, double *value);

#define TEXT_DECIMAL_SIZE 400

/* Prints @value with at most @decimals places and no trailing zeros. Returns @out. */
char *text_put_decimal(char out[TEXT_DECIMAL_SIZE], double value, int decimals);

/* Writes up to 20 digits, with no terminator, and returns their end. */
char *text_put_u64(char *out, uint64_t value);

/* Returns what follows @prefix, or null if @text does not start with it. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* The size of a buffer for the escaped form of @length bytes. */
#define TEXT_ESCAPED_SIZE(length) (4 * (length) + 1)

/*
 * Makes any bytes safe for a terminal and for JSON: control characters and invalid UTF-8 become
 * \xNN. Escaping the result again changes nothing. Returns @out.
 */
char *text_escape(char *out, const char *text);

/* Returns the escaped form of @text, to free(), or null without memory. */
char *text_escape_dup(const char *text);

/* Finds the nearest of several names, for "did you mean". Set only @wanted, then offer each. */
struct text_match {
	const char *wanted;
	const char *nearest;
	size_t distance;
};

void text_match_offer(struct text_match *match, const char *name);

#endif /* PERFVAR_BASE_TEXT_H */
