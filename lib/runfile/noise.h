/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of the kinds of noise, which are those of enum perfvar_noise_kind. */
#ifndef PERFVAR_RUNFILE_NOISE_H
#define PERFVAR_RUNFILE_NOISE_H

#include <jansson.h>
#include <stdint.h>

#include <perfvar/thread_page.h>

#define NOISE_BIT(kind) (1U << PERFVAR_NOISE_##kind)
#define NOISE_ALL ((1U << PERFVAR_NR_NOISE_KINDS) - 1)

/* interrupts.csv counts the first few kinds, each in a column with its name. */
#define NR_INTERRUPT_KINDS (PERFVAR_NOISE_NMI + 1)

extern const char *const noise_names[PERFVAR_NR_NOISE_KINDS];

/* These convert between a mask of kinds and a list of their names. Unknown names are skipped. */
json_t *noise_mask_to_json(uint32_t mask);
uint32_t noise_mask_from_json(const json_t *names);

#endif /* PERFVAR_RUNFILE_NOISE_H */
