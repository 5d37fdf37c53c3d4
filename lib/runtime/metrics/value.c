// SPDX-License-Identifier: MIT
/* Converts text and bytes to typed values, subtracts and scales them, and prints them. */

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "runtime/metrics/value.h"

/* A double that is written without an exponent has up to 309 digits before its point. */
#define MAX_REAL_LENGTH 511
#define NO_DIGIT 16
#define MAX_EXACT_POWER 1e22

static const char no_number[] = "is not a number";
static const char out_of_range[] = "is out of its type's range";

static const struct metric_type types[] = {
	{ "int", METRIC_SIGNED, false, 0 },	  { "int_hex", METRIC_SIGNED, true, 0 },
	{ "uint", METRIC_UNSIGNED, false, 0 },	  { "uint_hex", METRIC_UNSIGNED, true, 0 },
	{ "float", METRIC_REAL, false, 0 },	  { "double", METRIC_REAL, false, 0 },
	{ "int8_bin", METRIC_SIGNED, false, 1 },  { "uint8_bin", METRIC_UNSIGNED, false, 1 },
	{ "int16_bin", METRIC_SIGNED, false, 2 }, { "uint16_bin", METRIC_UNSIGNED, false, 2 },
	{ "int32_bin", METRIC_SIGNED, false, 4 }, { "uint32_bin", METRIC_UNSIGNED, false, 4 },
	{ "int64_bin", METRIC_SIGNED, false, 8 }, { "uint64_bin", METRIC_UNSIGNED, false, 8 },
	{ "float_bin", METRIC_REAL, false, 4 },	  { "double_bin", METRIC_REAL, false, 8 },
};

static locale_t c_locale;

static char to_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool metric_is_word(const char *text, size_t length, const char *lower_case)
{
	for (size_t i = 0; i < length; i++)
		if (!lower_case[i] || to_lower(text[i]) != lower_case[i])
			return false;
	return !lower_case[length];
}

const struct metric_type *metric_find_type(const char *name, size_t length)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (metric_is_word(name, length, types[i].name))
			return &types[i];
	return NULL;
}

/* The C library has the "C" locale built in, so this cannot fail and needs no freeing. */
static void find_c_locale(void)
{
	c_locale = newlocale(LC_ALL_MASK, "C", NULL);
}

static double read_real(const char *text, char **end)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_c_locale);
	return strtod_l(text, end, c_locale);
}

bool metric_parse_real(const char *text, double *number)
{
	char *end;

	*number = read_real(text, &end);
	return end != text && !*end && isfinite(*number);
}

static unsigned int digit_at(const char *text, const char *end)
{
	char c = text < end ? *text : ' ';

	if (c >= '0' && c <= '9')
		return c - '0';
	c = to_lower(c);
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : NO_DIGIT;
}

static const char *real_from_text(double *number, const char *text, const char *end)
{
	size_t length = end - text < MAX_REAL_LENGTH ? end - text : MAX_REAL_LENGTH;
	char copy[MAX_REAL_LENGTH + 1], *rest;

	*(char *)mempcpy(copy, text, length) = '\0';
	*number = read_real(copy, &rest);
	/* Insist on a digit, since strtod() would read "information" as infinity. */
	if (rest == copy || digit_at(copy + strspn(copy, "+-."), rest) > 9)
		return no_number;
	return isfinite(*number) && rest < copy + MAX_REAL_LENGTH ? NULL : out_of_range;
}

static const char *set_integer(struct metric_value *value, __int128_t number)
{
	bool is_signed = value->kind == METRIC_SIGNED;

	if (!is_signed && number < 0)
		return "is negative, and its type is unsigned";
	if (is_signed && (number < INT64_MIN || number > INT64_MAX))
		return out_of_range;
	value->as_unsigned = (uint64_t)number;
	return NULL;
}

const char *metric_from_text(struct metric_value *value, const struct metric_type *type,
			     const char *text, const char *end)
{
	unsigned int base = type->is_hex ? 16 : 10, digit;
	uint64_t magnitude = 0;
	bool is_negative;

	while (text < end && (*text == ' ' || (*text >= '\t' && *text <= '\r')))
		text++;
	value->kind = type->kind;
	if (type->kind == METRIC_REAL)
		return real_from_text(&value->as_real, text, end);

	is_negative = text < end && *text == '-';
	text += is_negative || (text < end && *text == '+');
	if (end - text > 2 && *text == '0' && to_lower(text[1]) == 'x' &&
	    digit_at(text + 2, end) < 16) {
		base = 16;
		text += 2;
	}
	if (digit_at(text, end) >= base)
		return no_number;

	while ((digit = digit_at(text++, end)) < base)
		if (__builtin_mul_overflow(magnitude, base, &magnitude) ||
		    __builtin_add_overflow(magnitude, digit, &magnitude))
			return out_of_range;
	return set_integer(value, is_negative ? -(__int128_t)magnitude : magnitude);
}

const char *metric_from_bytes(struct metric_value *value, const struct metric_type *type,
			      const void *bytes)
{
	unsigned int spare_bits = 64 - 8 * type->size;
	union {
		uint64_t bits;
		float single;
		double real;
	} raw = { 0 };

	memcpy(&raw, bytes, type->size);
	value->kind = type->kind;
	if (type->kind == METRIC_REAL) {
		value->as_real = type->size == sizeof(float) ? raw.single : raw.real;
		return isfinite(value->as_real) ? NULL : no_number;
	}

	if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
		raw.bits <<= spare_bits;
	if (type->kind == METRIC_SIGNED)
		value->as_signed = (int64_t)raw.bits >> spare_bits;
	else
		value->as_unsigned = raw.bits >> spare_bits;
	return NULL;
}

static __int128_t integer_of(const struct metric_value *value)
{
	return value->kind == METRIC_SIGNED ? (__int128_t)value->as_signed : value->as_unsigned;
}

const char *metric_subtract(struct metric_value *value, const struct metric_value *base)
{
	__int128_t difference = integer_of(value) - integer_of(base);

	if (value->kind == METRIC_REAL) {
		value->as_real -= base->as_real;
		return isfinite(value->as_real) ? NULL : out_of_range;
	}
	value->kind = METRIC_SIGNED;
	return set_integer(value, difference);
}

const char *metric_multiply(struct metric_value *value, double factor)
{
	double number = value->kind == METRIC_REAL ? value->as_real : (double)integer_of(value);
	double power = 10;

	/* Divide for factors such as 0.001, which would turn 43100 into 43.100000000000001. */
	while (power < MAX_EXACT_POWER && 1 / power > factor)
		power *= 10;
	value->kind = METRIC_REAL;
	value->as_real = 1 / power == factor ? number / power : number * factor;
	return isfinite(value->as_real) ? NULL : out_of_range;
}

char *metric_to_text(char out[METRIC_TEXT_SIZE], const struct metric_value *value)
{
	if (value->kind == METRIC_SIGNED)
		snprintf(out, METRIC_TEXT_SIZE, "%" PRId64, value->as_signed);
	if (value->kind == METRIC_UNSIGNED)
		snprintf(out, METRIC_TEXT_SIZE, "%" PRIu64, value->as_unsigned);

	for (int digits = DBL_DIG; value->kind == METRIC_REAL; digits++) {
		snprintf(out, METRIC_TEXT_SIZE, "%.*g", digits, value->as_real);
		if (digits == DBL_DECIMAL_DIG || read_real(out, NULL) == value->as_real)
			break;
	}
	return out;
}
