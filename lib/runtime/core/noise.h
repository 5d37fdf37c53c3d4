/* SPDX-License-Identifier: MIT */
/* A thread's noise totals, from the module's page or else from perf's records. */
#ifndef PERFVAR_RUNTIME_CORE_NOISE_H
#define PERFVAR_RUNTIME_CORE_NOISE_H

#include <perfvar/thread_page.h>

#include "ring.h"
#include "switch_records.h"

struct perfvar_noise {
	/* Changes whenever the totals have. Never null once opened, even if that failed. */
	const uint32_t *sequence;
	struct perfvar_noise_total totals[PERFVAR_NR_NOISE_KINDS];

	const struct perfvar_thread_page *page;
	struct perfvar_switch_records records;
};

int perfvar_noise_open(struct perfvar_noise *noise, enum perfvar_noise_source source);
void perfvar_noise_close(struct perfvar_noise *noise);

/* Brings the totals up to date, and returns the sequence that they belong to. */
uint32_t perfvar_noise_update(struct perfvar_noise *noise);

#endif /* PERFVAR_RUNTIME_CORE_NOISE_H */
