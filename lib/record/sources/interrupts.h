/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes interrupts.csv: each CPU's interrupts so far, from /proc. */
#ifndef PERFVAR_RECORD_SOURCES_INTERRUPTS_H
#define PERFVAR_RECORD_SOURCES_INTERRUPTS_H

#include <stdbool.h>

#include "base/array.h"
#include "runfile/noise.h"
#include "runfile/write/output.h"

struct interrupt_cpu {
	bool is_wanted;
	/* The kernel's counts have 32 bits, and so have their sums. */
	struct interrupt_count {
		uint32_t now, last;
		bool is_known, was_known;
		uint64_t total;
	} kinds[NR_INTERRUPT_KINDS];
};

struct interrupts {
	/* The source has found that the job needs this file, and has tried to create it. */
	bool is_wanted;
	/* Null until started. */
	struct output *output;
	/* By number. */
	DECLARE_ARRAY(struct interrupt_cpu, cpus);
	uint64_t next_ns;
};

/* Takes the first sample, of the CPUs that this process may run on. */
void interrupts_start(struct interrupts *interrupts, struct output *output);
void interrupts_free(struct interrupts *interrupts);

/* On a large machine the files are slow to read, so only the last sample is never skipped. */
void interrupts_sample(struct interrupts *interrupts, bool is_last);

/* Adds a file in the format of /proc/interrupts to each CPU's @now. */
void interrupts_read(struct interrupts *interrupts, const char *path, enum perfvar_noise_kind kind);

#endif /* PERFVAR_RECORD_SOURCES_INTERRUPTS_H */
