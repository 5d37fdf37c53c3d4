/* SPDX-License-Identifier: MIT */
/* Puts one thread's rows into its ring, in every case that is not inline. */
#ifndef PERFVAR_CORE_WRITER_H
#define PERFVAR_CORE_WRITER_H

#include <stdbool.h>

#include "ring.h"

struct perfvar_writer {
	/* First, so that perfvar_this_thread also points to the writer. */
	struct perfvar_thread thread;
	struct perfvar_ring *ring;
	struct perfvar_writer *next_idle;
	uint64_t every;
	enum perfvar_unit unit;
	uint64_t namespace_offset_ns;
	bool in_gap;
	/* Marks that wait for room. Their region field is zero once written. */
	struct perfvar_row thread_mark;
	struct perfvar_row gap_mark;
};

/* Hands the writer, and the ring that it has been given, to the calling thread. */
void perfvar_writer_start(struct perfvar_writer *writer, struct perfvar_call_stack *stack,
			  uint64_t every);

/* Copies the names that are new to the ring. */
void perfvar_writer_publish_names(struct perfvar_writer *writer);

/* Writes the row, or tallies it if the ring is full. */
void perfvar_writer_put(struct perfvar_writer *writer, const struct perfvar_row *row);

/* For fields that one thread writes while the recorder reads them. */
static inline void perfvar_shared_add(uint64_t *field, uint64_t amount)
{
	PERFVAR_RELEASE(*field, *field + amount);
}

#endif /* PERFVAR_CORE_WRITER_H */
