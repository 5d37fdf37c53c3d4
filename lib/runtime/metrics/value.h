/* SPDX-License-Identifier: MIT */
/* The types and values of file metrics. Parsing does not depend on the program's locale. */
#ifndef PERFVAR_RUNTIME_METRICS_VALUE_H
#define PERFVAR_RUNTIME_METRICS_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define METRIC_MAX_BINARY 8
#define METRIC_TEXT_SIZE 32

enum metric_kind {
	METRIC_SIGNED,
	METRIC_UNSIGNED,
	METRIC_REAL,
};

struct metric_type {
	const char *name;
	enum metric_kind kind;
	bool is_hex;
	/* The size of a binary value in bytes, or zero for a value in text. */
	unsigned int size;
};

struct metric_value {
	enum metric_kind kind;
	union {
		int64_t as_signed;
		uint64_t as_unsigned;
		double as_real;
	};
};

/*
 * Compares @length bytes of @text with a word, ignoring case. strncasecmp() would follow the
 * program's locale, where 'I' may not be a capital 'i'.
 */
bool metric_is_word(const char *text, size_t length, const char *lower_case);

/* Returns the type whose name is the @length bytes at @name, or null. */
const struct metric_type *metric_find_type(const char *name, size_t length);

/* These four return null on success, or else a phrase that says what is wrong with the number. */
const char *metric_from_text(struct metric_value *value, const struct metric_type *type,
			     const char *text, const char *end);
const char *metric_from_bytes(struct metric_value *value, const struct metric_type *type,
			      const void *bytes);
/* An unsigned value becomes signed, since it may have fallen. */
const char *metric_subtract(struct metric_value *value, const struct metric_value *base);
const char *metric_multiply(struct metric_value *value, double factor);

/* Parses a finite number, and returns false if @text is anything else. */
bool metric_parse_real(const char *text, double *number);

/* Prints the shortest text that reads back as the same value in the C locale. Returns @out. */
char *metric_to_text(char out[METRIC_TEXT_SIZE], const struct metric_value *value);

#endif /* PERFVAR_RUNTIME_METRICS_VALUE_H */
