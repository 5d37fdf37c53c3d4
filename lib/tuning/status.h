/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of frequency control: the driver, governor and policy of each group of CPUs. */
#ifndef PERFVAR_TUNING_STATUS_H
#define PERFVAR_TUNING_STATUS_H

#include <jansson.h>
#include <stdio.h>

/* Returns the object that perfvar governor status --json prints, or null without memory. */
json_t *tuning_status_read(void);

/* Prints the result of tuning_status_read() as text. */
void tuning_status_print(const json_t *status, FILE *out);

#endif /* PERFVAR_TUNING_STATUS_H */
