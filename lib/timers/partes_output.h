/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The results of perfvar partes, as text, JSON and files. Only the root calls these functions. JSON
 * is returned as a new reference, or as null without memory.
 */
#ifndef PERFVAR_TIMERS_PARTES_OUTPUT_H
#define PERFVAR_TIMERS_PARTES_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "timers/partes.h"

/* A folder that has this file holds the results of an earlier comparison. */
#define PARTES_MARKER_FILE "partes_ta_cdf.csv"

void partes_print(FILE *out, const struct partes_series series[2],
		  const struct partes_settings *settings, int nr_members);
json_t *partes_to_json(const struct partes_series series[2], const struct partes_settings *settings,
		       int nr_members);

/* Writes each member's samples and each side's quantiles into @folder, in place of earlier ones. */
int partes_write_files(const char *folder, const struct partes_series series[2],
		       const struct partes_settings *settings, int nr_members, struct error *error);

void partes_search_print(FILE *out, const struct partes_search *search,
			 const struct partes_settings *settings, double tolerance);
json_t *partes_search_to_json(const struct partes_search *search,
			      const struct partes_settings *settings, double tolerance);

#endif /* PERFVAR_TIMERS_PARTES_OUTPUT_H */
