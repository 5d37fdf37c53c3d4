/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers for people to read, with three significant digits and a unit. */
#ifndef PERFVAR_REPORT_RENDER_NUMBER_TEXT_H
#define PERFVAR_REPORT_RENDER_NUMBER_TEXT_H

/* The text is returned by value, so that several numbers can be arguments of one call. */
struct number_text {
	char text[24];
};

/* Counts below 100000 are exact. Larger ones get k, M, G and so on. */
struct number_text format_count(double count);
struct number_text format_time(double ns);

/* Puts the prefix that suits @value, from micro to giga, before @unit. */
struct number_text format_si(double value, const char *unit);

#endif /* PERFVAR_REPORT_RENDER_NUMBER_TEXT_H */
