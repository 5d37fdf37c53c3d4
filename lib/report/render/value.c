// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns values into the texts that people see in a table. */

#include <inttypes.h>
#include <stdio.h>

#include "base/macros.h"
#include "base/text.h"
#include "report/render/value.h"

#define HZ_PER_KHZ 1000
/* Plain numbers in this range are shown in full, where six digits would need an exponent. */
#define IN_FULL_FROM 1e5
#define IN_FULL_BELOW 1e15

struct number_text format_in_unit(double number, enum unit unit)
{
	bool is_in_full = fabs(number) >= IN_FULL_FROM && fabs(number) < IN_FULL_BELOW;
	struct number_text result;

	switch (unit) {
	case UNIT_COUNT:
		return format_count(number);
	case UNIT_NS:
		return format_time(number);
	case UNIT_UJ:
		return format_si(number / PPM, "J");
	case UNIT_WATTS:
		return format_si(number, "W");
	case UNIT_KHZ:
		return format_si(number * HZ_PER_KHZ, "Hz");
	case UNIT_SHARE:
		snprintf(result.text, sizeof(result.text), "%.1f%%", 100 * number);
		return result;
	default:
		snprintf(result.text, sizeof(result.text), is_in_full ? "%.0f" : "%.6g", number);
		return result;
	}
}

char *value_to_text(const struct value *value)
{
	char text[64];

	if (value->shown)
		return text_escape_dup(value->shown);
	if (value->type == VALUE_MISSING)
		return text_escape_dup("-");
	if (value->type == VALUE_TEXT)
		return text_escape_dup(value->text);

	if (value->type == VALUE_TRUTH)
		snprintf(text, sizeof(text), "%s", value->whole ? "yes" : "no");
	else if (value->type == VALUE_WHOLE && value->unit == UNIT_PLAIN)
		snprintf(text, sizeof(text), "%" PRIu64, value->whole);
	else
		snprintf(text, sizeof(text), "%s%s", value->is_lower_bound ? "at least " : "",
			 format_in_unit(value->real, value->unit).text);
	return text_escape_dup(text);
}
