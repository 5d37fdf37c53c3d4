/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Accepts the rings in which the job's threads record their calls, and drains them before they
 * fill.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_COLLECTOR_H
#define PERFVAR_RECORD_SOURCES_REGIONS_COLLECTOR_H

#include "base/notes.h"
#include "record/sources/regions/process_rings.h"
#include "record/sources/regions/row_sources.h"
#include "record/sources/regions/run_page.h"

struct collector {
	struct perfvar_recorder settings;
	struct ring_context context;
	struct run_page page;
	struct loop *loop;
	struct watch listener;
	/*
	 * This descriptor reserves a slot for the next memfd that arrives, since the kernel drops a
	 * passed descriptor if no slot is free.
	 */
	int spare_fd;
	LIST_HEAD(, connection) connections;
	LIST_HEAD(, process_rings) processes;
	/*
	 * The number of processes, and the number that were left when the ended ones were last
	 * removed.
	 */
	size_t nr_processes, nr_survivors;
	uint64_t next_poll_ns;
	/* The number of calls that threads without a ring have made. */
	uint64_t lost_calls;
	bool has_backlog, has_had_rings, has_seen_library;
};

/* Starts to listen for rings. @nr_rows must be a valid length for a ring. */
int collector_open(struct collector *collector, struct loop *loop, uint64_t nr_rows, uint64_t every,
		   struct notes *missing);

/* Drains what is left in the rings, and releases everything. */
void collector_close(struct collector *collector);

/*
 * Sets the environment variable that tells libperfvar where to send its rings, and what each row is
 * to carry. Call this in the command's process.
 */
int collector_export(const struct collector *collector, const struct row_sources *rows);

/* Sends the rows to @output, which is regions.bin. */
void collector_start(struct collector *collector, struct output *output);

/* Drains the rings that are filling. Returns when to call again. */
uint64_t collector_poll(struct collector *collector, uint64_t now_ns);

/* Drains every ring, and writes the counts of the calls that left no row. */
void collector_sample(struct collector *collector, uint64_t now_ns);

bool collector_has_process(const struct collector *collector, pid_t pid);

/* Returns a mask with the bit of each timer that has timed regions. */
uint32_t collector_timers(const struct collector *collector);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_COLLECTOR_H */
