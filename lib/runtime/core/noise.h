/* SPDX-License-Identifier: MIT */
/*
 * A thread's running totals of noise: what took its CPU away or delayed it, such as preemptions,
 * interrupts and page faults.
 */
#ifndef PERFVAR_RUNTIME_CORE_NOISE_H
#define PERFVAR_RUNTIME_CORE_NOISE_H

#include <perfvar/thread_page.h>

#include "ring.h"
#include "switch_records.h"

struct perfvar_noise {
	/*
	 * Points to a count that changes whenever the source has new noise. The pointer is valid
	 * after perfvar_noise_open(), even if that failed.
	 */
	const uint32_t *sequence;
	struct perfvar_noise_total totals[PERFVAR_NR_NOISE_KINDS];

	const struct perfvar_thread_page *page;
	struct perfvar_switch_records records;
};

/* Starts to follow the calling thread. Returns 0 or a negative errno. */
int perfvar_noise_open(struct perfvar_noise *noise, enum perfvar_noise_source source);
void perfvar_noise_close(struct perfvar_noise *noise);

/* Brings the totals up to date, and returns the sequence count that belongs to them. */
uint32_t perfvar_noise_update(struct perfvar_noise *noise);

#endif /* PERFVAR_RUNTIME_CORE_NOISE_H */
