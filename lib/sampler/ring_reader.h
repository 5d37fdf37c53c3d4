/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Moves one ring's contents into regions.bin. The program can scribble over the
 * ring, so nothing read from it is trusted.
 */
#ifndef PERFVAR_SAMPLER_RING_READER_H
#define PERFVAR_SAMPLER_RING_READER_H

#include <stdbool.h>

#include "core/ring.h"
#include "sampler/region_log.h"
#include "util/array.h"

/* What all rings of a run share. */
struct ring_context {
	struct region_log log;
	json_t *missing;
	/* The last conversion that was good. */
	struct perfvar_time_page line;
	uint64_t namespace_offset_ns;
	enum perfvar_unit unit;
	/* A bit for each timer that a thread has used in place of the clock. */
	uint32_t timers;
};

struct ring_region {
	/* In the file; negative if its rows cannot be kept. */
	int id;
	struct perfvar_tally written;
};

struct ring_reader {
	struct ring_context *context;
	struct perfvar_ring *ring;
	uint64_t nr_rows;
	uint64_t tail;
	pid_t pid;
	pid_t tid;
	DECLARE_ARRAY(struct ring_region, regions);
};

/* Maps @memfd, which stays the caller's. */
int ring_reader_open(struct ring_reader *reader, struct ring_context *context, int memfd,
		     pid_t pid);
void ring_reader_close(struct ring_reader *reader);

uint64_t ring_reader_waiting(const struct ring_reader *reader);

/* Takes the rows that are there now. */
void ring_reader_drain(struct ring_reader *reader);

/* Writes what the tallies have gained. */
void ring_reader_write_tallies(struct ring_reader *reader);

#endif /* PERFVAR_SAMPLER_RING_READER_H */
