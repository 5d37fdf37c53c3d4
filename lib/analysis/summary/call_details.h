/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds up the noise, counters and energy of one writer's region rows. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_CALL_DETAILS_H
#define PERFVAR_ANALYSIS_SUMMARY_CALL_DETAILS_H

#include "analysis/summary/interrupt_rates.h"
#include "analysis/summary/summary.h"
#include "runfile/region_rows.h"

struct details_reader {
	uint32_t noise_counted, noise_timed;
	/* Whether the two CPUs of a row are all that is known of migration. */
	bool guesses_migration;
	struct interrupt_rates interrupts;
	/* From the writer's events to the index in the run's, or -1. */
	int events[DETAIL_CLASS_SIZE];
	/* Zero if the rows have no energy. */
	uint64_t min_energy_ns;
};

/* The caller may then fill in @interrupts, which details_reader_close() frees. */
void details_reader_open(struct details_reader *reader, struct run *run, struct run_writer *writer);
void details_reader_close(struct details_reader *reader);

/* @length_ns leaves out the gauges that were timed inside the call. */
void details_reader_add(struct details_reader *reader, struct run_region *region,
			const struct row_unpacker *rows, uint64_t length_ns);

/* Notes what the regions' totals leave out. */
void details_note_gaps(struct run *run);

#endif /* PERFVAR_ANALYSIS_SUMMARY_CALL_DETAILS_H */
