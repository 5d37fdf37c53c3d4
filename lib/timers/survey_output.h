/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The results of perfvar timers, for people and for programs. */
#ifndef PERFVAR_TIMERS_SURVEY_OUTPUT_H
#define PERFVAR_TIMERS_SURVEY_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "timers/survey.h"

void survey_print(FILE *out, const struct timer_survey *survey);

/* Returns a new reference, or null without memory. */
json_t *survey_to_json(const struct timer_survey *survey);

#endif /* PERFVAR_TIMERS_SURVEY_OUTPUT_H */
