/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Accepts the rings of the job's processes, and drains them in time. */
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
	/* Holds a place for the next memfd, which the kernel drops if no descriptor is free. */
	int spare_fd;
	LIST_HEAD(, connection) connections;
	LIST_HEAD(, process_rings) processes;
	/* How many there are, and how many were left when the ended ones were last let go. */
	size_t nr_processes, nr_survivors;
	uint64_t next_poll_ns;
	/* The calls that threads without a ring have counted. */
	uint64_t lost_calls;
	bool has_backlog, has_had_rings, has_seen_library;
};

/* Starts to listen. @nr_rows is a valid length for a ring. */
int collector_open(struct collector *collector, struct loop *loop, uint64_t nr_rows, uint64_t every,
		   struct notes *missing);

/* Takes what is left in the rings. */
void collector_close(struct collector *collector);

/* Tells this process's future threads where to send their rings, and what rows are to carry. */
int collector_export(const struct collector *collector, const struct row_sources *rows);

void collector_start(struct collector *collector, struct output *output);

/* Drains the rings that are filling. Returns when to call again. */
uint64_t collector_poll(struct collector *collector, uint64_t now_ns);

/* Drains every ring, and writes the tallies. */
void collector_sample(struct collector *collector, uint64_t now_ns);

bool collector_has_process(const struct collector *collector, pid_t pid);

/* The timers that have timed regions, by id. */
uint32_t collector_timers(const struct collector *collector);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_COLLECTOR_H */
