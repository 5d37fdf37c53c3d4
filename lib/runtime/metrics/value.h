/* SPDX-License-Identifier: MIT */
/* The types of file metrics, and their numbers. Reading does not follow the locale. */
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
	/* In bytes; zero for text. */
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

/* strncasecmp() follows the program's locale, in which I may not be a capital i. */
bool metric_is_word(const char *text, size_t length, const char *lower_case);

/* Null if there is none of that name. */
const struct metric_type *metric_find_type(const char *name, size_t length);

/* These return null, or what is wrong with the number. */
const char *metric_from_text(struct metric_value *value, const struct metric_type *type,
			     const char *text, const char *end);
const char *metric_from_bytes(struct metric_value *value, const struct metric_type *type,
			      const void *bytes);
/* An unsigned value becomes signed, since it may have fallen. */
const char *metric_subtract(struct metric_value *value, const struct metric_value *base);
const char *metric_multiply(struct metric_value *value, double factor);

/* Accepts a finite number and nothing else. */
bool metric_parse_real(const char *text, double *number);

/* The shortest text that reads back as the same value, in the C locale. Returns @out. */
char *metric_to_text(char out[METRIC_TEXT_SIZE], const struct metric_value *value);

#endif /* PERFVAR_RUNTIME_METRICS_VALUE_H */
