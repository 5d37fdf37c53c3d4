// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Parses and prints tunables without libc, and keeps sorted lists of frequencies. */

#include "settings.h"

#define DECIMALS 12
#define MAX_DECIMAL (1000000 * GOVERNOR_ONE)
#define MAX_WHOLE 1000000
#define MIN_KHZ 10000
#define MAX_KHZ 100000000
#define RANGE_STEP_KHZ 100000

static const char *skip_blanks(const char *text)
{
	while (*text == ' ' || *text == '\t' || *text == '\n')
		text++;
	return text;
}

bool governor_text_is(const char *text, const char *name)
{
	while (*name && *text == *name)
		text++, name++;
	return !*name && !*skip_blanks(text);
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* Parses digits, and stops past @limit so as not to overflow. Fails then, or without digits. */
static bool take_whole(const char **text, uint64_t limit, uint64_t *value)
{
	const char *start = *text;

	for (*value = 0; is_digit(**text) && *value <= limit; ++*text)
		*value = 10 * *value + (**text - '0');
	return *text != start && *value <= limit;
}

static bool take_exponent(const char **text, uint64_t *value)
{
	bool is_negative = *++*text == '-';
	uint64_t exponent;

	*text += is_negative || **text == '+';
	if (!take_whole(text, DECIMALS, &exponent))
		return false;

	while (exponent-- && *value <= MAX_DECIMAL)
		*value = is_negative ? *value / 10 : *value * 10;
	return true;
}

static bool take_decimal(const char **text, uint64_t *value)
{
	uint64_t place = GOVERNOR_ONE;

	*value = 0;
	if (!(**text == '.' && is_digit((*text)[1])) &&
	    !take_whole(text, MAX_DECIMAL / GOVERNOR_ONE, value))
		return false;

	*value *= GOVERNOR_ONE;
	if (**text == '.')
		while (is_digit(*++*text))
			*value += (place /= 10) * (**text - '0');
	if ((**text == 'e' || **text == 'E') && !take_exponent(text, value))
		return false;
	return *value <= MAX_DECIMAL;
}

static bool take_khz(const char **text, uint64_t *khz)
{
	return take_whole(text, MAX_KHZ, khz) && *khz >= MIN_KHZ;
}

static const char *parse_list(struct governor_states *result, const char *text)
{
	struct governor_states states = { 0 };
	uint64_t khz;

	while (*text) {
		if (!take_khz(&text, &khz))
			return "it takes frequencies in kHz between commas, such as 3200000,800000";
		if (states.count == GOVERNOR_MAX_STATES)
			return "it takes at most 64 frequencies";
		if (states.count && khz >= governor_slowest(&states))
			return "its frequencies must fall, from the fastest to the slowest";

		states.khz[states.count++] = khz;
		text = skip_blanks(text);
		text = skip_blanks(text + (*text == ','));
	}
	if (states.count < 2)
		return "it needs at least two frequencies";

	*result = states;
	return NULL;
}

const char *governor_parse_number(uint64_t *result, enum governor_type type, const char *text)
{
	const char *reason = "it takes a decimal from 0 to 1000000, with a point, such as 0.01";
	uint64_t value;
	bool is_good;

	if (type == GOVERNOR_KHZ) {
		is_good = take_khz(&text, &value);
		reason = "it takes a frequency in kHz, such as 2400000";
	} else if (type == GOVERNOR_WHOLE) {
		is_good = take_whole(&text, MAX_WHOLE, &value);
		reason = "it takes a whole number up to 1000000";
	} else {
		is_good = take_decimal(&text, &value);
		text += type == GOVERNOR_PERCENT && *text == '%';
	}
	if (!is_good || *skip_blanks(text))
		return reason;

	*result = value;
	return NULL;
}

const char *governor_parse(struct governor_settings *settings,
			   const struct governor_tunable *tunable, const char *text)
{
	void *field = (char *)settings + tunable->offset;

	text = skip_blanks(text);
	if (tunable->type == GOVERNOR_KHZ_LIST)
		return parse_list(field, text);
	return governor_parse_number(field, tunable->type, text);
}

static char *put_whole(char *out, uint64_t value)
{
	uint64_t place = 1;

	while (value / place >= 10)
		place *= 10;
	for (; place; place /= 10)
		*out++ = (char)('0' + value / place % 10);
	return out;
}

static char *put_decimal(char *out, uint64_t value)
{
	uint64_t place = GOVERNOR_ONE;

	out = put_whole(out, value / place);
	if (value % place)
		*out++ = '.';
	while (value % place) {
		place /= 10;
		*out++ = (char)('0' + value / place % 10);
	}
	return out;
}

void governor_format(const struct governor_settings *settings,
		     const struct governor_tunable *tunable, char text[GOVERNOR_VALUE_SIZE])
{
	const void *field = (const char *)settings + tunable->offset;
	const struct governor_states *states = field;
	const uint64_t *number = field;

	if (tunable->type == GOVERNOR_KHZ_LIST) {
		for (size_t i = 0; i < states->count; i++) {
			if (i)
				*text++ = ',';
			text = put_whole(text, states->khz[i]);
		}
	} else if (tunable->type == GOVERNOR_WHOLE || tunable->type == GOVERNOR_KHZ) {
		text = put_whole(text, *number);
	} else {
		text = put_decimal(text, *number);
	}
	*text = '\0';
}

uint32_t governor_frequency_of(const struct governor_settings *settings,
			       const struct governor_tunable *tunable, size_t index)
{
	const void *field = (const char *)settings + tunable->offset;
	const struct governor_states *states = field;

	if (tunable->type == GOVERNOR_KHZ_LIST)
		return index < states->count ? states->khz[index] : 0;
	return tunable->type == GOVERNOR_KHZ && !index ? *(const uint64_t *)field : 0;
}

static void remove_state(struct governor_states *states, size_t index)
{
	for (states->count--; index < states->count; index++)
		states->khz[index] = states->khz[index + 1];
}

static void make_room(struct governor_states *states)
{
	const uint32_t *khz = states->khz;
	size_t tightest = 1;

	for (size_t i = 2; i + 1 < states->count; i++)
		if (khz[i - 1] - khz[i + 1] < khz[tightest - 1] - khz[tightest + 1])
			tightest = i;
	remove_state(states, tightest);
}

void governor_states_add(struct governor_states *states, uint32_t khz)
{
	size_t place;

	for (place = 0; place < states->count; place++)
		if (states->khz[place] == khz)
			return;
	if (states->count == GOVERNOR_MAX_STATES)
		make_room(states);

	for (place = states->count++; place && states->khz[place - 1] < khz; place--)
		states->khz[place] = states->khz[place - 1];
	states->khz[place] = khz;
}

void governor_states_fill(struct governor_states *states, uint32_t min_khz, uint32_t max_khz)
{
	states->count = 0;
	governor_states_add(states, max_khz);
	for (uint64_t khz = min_khz; khz < max_khz; khz += RANGE_STEP_KHZ - khz % RANGE_STEP_KHZ)
		governor_states_add(states, khz);
}

void governor_states_limit(struct governor_states *states, uint64_t min_khz, uint64_t max_khz)
{
	for (size_t i = states->count; i--;)
		if (states->khz[i] < min_khz || states->khz[i] > max_khz)
			remove_state(states, i);
}

uint32_t governor_state_at_most(const struct governor_states *states, uint32_t khz)
{
	size_t i = 0;

	while (i + 1 < states->count && states->khz[i] > khz)
		i++;
	return states->khz[i];
}
