// SPDX-License-Identifier: GPL-2.0-or-later
/* Holds the stored names of the kinds of noise, and converts lists of them. */

#include <string.h>

#include "runfile/noise.h"

const char *const noise_names[PERFVAR_NR_NOISE_KINDS] = {
	[PERFVAR_NOISE_IRQ] = "irq",
	[PERFVAR_NOISE_SOFTIRQ] = "softirq",
	[PERFVAR_NOISE_NMI] = "nmi",
	[PERFVAR_NOISE_PREEMPTED] = "preempted",
	[PERFVAR_NOISE_BLOCKED] = "blocked",
	[PERFVAR_NOISE_PAGE_FAULT] = "page_fault",
	[PERFVAR_NOISE_MIGRATION] = "migration",
	[PERFVAR_NOISE_FREQUENCY] = "frequency",
};

json_t *noise_mask_to_json(uint32_t mask)
{
	json_t *names = json_array();

	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
		if (mask & 1U << kind)
			json_array_append_new(names, json_string(noise_names[kind]));
	return names;
}

uint32_t noise_mask_from_json(const json_t *names)
{
	const json_t *name;
	uint32_t mask = 0;
	size_t i;

	json_array_foreach(names, i, name)
		for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
			if (!strcmp(json_string_value(name) ?: "", noise_names[kind]))
				mask |= 1U << kind;
	return mask;
}
