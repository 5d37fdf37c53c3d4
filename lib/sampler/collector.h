/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Accepts the rings of the job's threads, and drains them in time. */
#ifndef PERFVAR_SAMPLER_COLLECTOR_H
#define PERFVAR_SAMPLER_COLLECTOR_H

#include <sys/queue.h>

#include "sampler/loop.h"
#include "sampler/ring_reader.h"
#include "sampler/row_sources.h"

#define COLLECTOR_DEFAULT_ROWS (1U << 18)

struct collector {
	struct perfvar_recorder settings;
	struct ring_context context;
	struct loop *loop;
	struct watch listener;
	LIST_HEAD(, collected_ring) rings;
	uint64_t next_poll_ns;
	bool has_had_rings;
};

/* Starts to listen. @nr_rows is a valid length for a ring. */
int collector_open(struct collector *collector, struct loop *loop, uint64_t nr_rows, uint64_t every,
		   json_t *missing);

/* Takes what is left in the rings. */
void collector_close(struct collector *collector);

/* Tells this process's future threads where to send their rings, and what rows are to carry. */
int collector_export(const struct collector *collector, const struct row_sources *rows);

void collector_start(struct collector *collector, struct output *output);

/* Drains the rings that are filling. Returns when to call again. */
uint64_t collector_poll(struct collector *collector, uint64_t now_ns);

/* Drains every ring, and writes the tallies. */
void collector_sample(struct collector *collector);

/* The timers that have timed regions, by id. */
uint32_t collector_timers(const struct collector *collector);

#endif /* PERFVAR_SAMPLER_COLLECTOR_H */
