/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The results of perfvar vkern, for people and for programs. */
#ifndef PERFVAR_TIMERS_VKERN_OUTPUT_H
#define PERFVAR_TIMERS_VKERN_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "timers/vkern.h"

void vkern_print(FILE *out, const struct vkern_result *result);

/* Returns a new reference, or null without memory. */
json_t *vkern_to_json(const struct vkern_result *result);

#endif /* PERFVAR_TIMERS_VKERN_OUTPUT_H */
