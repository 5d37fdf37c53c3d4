/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes interrupts.csv, which has each CPU's running totals of interrupts. */
#ifndef PERFVAR_RECORD_SOURCES_INTERRUPTS_H
#define PERFVAR_RECORD_SOURCES_INTERRUPTS_H

#include <stdbool.h>

#include "base/array.h"
#include "runfile/noise.h"
#include "runfile/write/output.h"

struct interrupt_cpu {
	bool is_wanted;
	/* The kernel's counts wrap at 32 bits, so their sums @now and @last do too. */
	struct interrupt_count {
		uint32_t now, last;
		bool is_known, was_known;
		uint64_t total;
	} kinds[NR_INTERRUPT_KINDS];
};

struct interrupts {
	/* The source has found that the job needs this file, and has tried to create it. */
	bool is_wanted;
	/* This is null until interrupts_start(). */
	struct output *output;
	/* The index is the CPU's number. */
	DECLARE_ARRAY(struct interrupt_cpu, cpus);
	uint64_t next_ns;
};

/* Writes the header and the first sample, for the CPUs that this process may run on. */
void interrupts_start(struct interrupts *interrupts, struct output *output);
void interrupts_free(struct interrupts *interrupts);

/*
 * Takes a sample. On a large machine the kernel's files are slow to read, so a sample that comes
 * too soon after the previous one is skipped, unless @is_last is set.
 */
void interrupts_sample(struct interrupts *interrupts, bool is_last);

/* Adds the counts of a file in the format of /proc/interrupts to each CPU's @now. */
void interrupts_read(struct interrupts *interrupts, const char *path, enum perfvar_noise_kind kind);

#endif /* PERFVAR_RECORD_SOURCES_INTERRUPTS_H */
