/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The result of a sweep, as text and as JSON. */
#ifndef PERFVAR_TUNING_SWEEP_OUTPUT_H
#define PERFVAR_TUNING_SWEEP_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/sweep.h"

/* Both functions take a @sweep that sweep_compare() has judged, and skip rows without runs. */
void sweep_print(const struct sweep *sweep, FILE *out);
json_t *sweep_to_json(const struct sweep *sweep);

#endif /* PERFVAR_TUNING_SWEEP_OUTPUT_H */
