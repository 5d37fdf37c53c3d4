// SPDX-License-Identifier: GPL-2.0-or-later
/* Rounds numbers and chooses their prefixes. */

#include <stdio.h>

#include "base/macros.h"
#include "report/render/number_text.h"

#define EXACT_BELOW 100000

/* Scales @value by thousands through @prefixes, which end with null. */
static struct number_text scaled(double value, const char *const *prefixes, const char *unit)
{
	struct number_text number;

	for (; value >= 999.5 && prefixes[1]; prefixes++)
		value /= 1000;
	snprintf(number.text, sizeof(number.text), "%.*f%s%s", value < 9.995 ? 2 : value < 99.95,
		 value, *prefixes, unit);
	return number;
}

static struct number_text whole(double value, const char *unit)
{
	struct number_text number;

	snprintf(number.text, sizeof(number.text), "%.0f%s", value, unit);
	return number;
}

struct number_text format_count(double count)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E", NULL };

	return count < EXACT_BELOW ? whole(count, "") : scaled(count, prefixes, "");
}

struct number_text format_time(double ns)
{
	static const char *const prefixes[] = { " n", " u", " m", " ", NULL };

	return ns < 999.5 ? whole(ns, " ns") : scaled(ns, prefixes, "s");
}

struct number_text format_si(double value, const char *unit)
{
	static const char *const prefixes[] = { " u", " m", " ", " k", " M", " G", NULL };

	return scaled(value * PPM, prefixes, unit);
}
