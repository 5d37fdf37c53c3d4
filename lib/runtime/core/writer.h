/* SPDX-License-Identifier: MIT */
/* A writer puts one thread's rows into its ring, in every case that the inline code leaves out. */
#ifndef PERFVAR_RUNTIME_CORE_WRITER_H
#define PERFVAR_RUNTIME_CORE_WRITER_H

#include <stdbool.h>

#include "calibration_schedule.h"
#include "details.h"

/* A thread's open calls, which a forked child inherits. */
struct perfvar_open_calls {
	struct perfvar_call_stack stack;
	struct perfvar_call_start starts[PERFVAR_MAX_DEPTH];
};

struct perfvar_writer {
	/* This member comes first, so that perfvar_this_thread also points to the writer. */
	struct perfvar_thread thread;
	struct perfvar_ring *ring;
	struct perfvar_writer *next_idle;
	/* The number of segments in use, and the position of the first row in the oldest. */
	uint64_t nr_segments, oldest;
	/* The ring's head when the recorder was last woken. */
	uint64_t woken_at;
	uint64_t every;
	enum perfvar_unit unit;
	uint64_t namespace_offset_ns;
	bool knows_namespace;
	bool in_gap;
	unsigned int nr_pauses;
	/* Marks that wait for room in the ring. A mark's region field is zero once written. */
	struct perfvar_row thread_mark;
	struct perfvar_row gap_mark;
	/* thread.cpu points here if the kernel does not keep the CPU number in memory. */
	uint32_t cpu;
	struct perfvar_details details;
	/* @timer_number is the recorder's setting, and @timer is set once that timer is open. */
	uint64_t timer_number;
	const struct perfvar_timer *timer;
	bool calibrates;
	struct perfvar_calibration_schedule calibration;
};

/* Hands the writer, which must have a ring already, to the calling thread. */
void perfvar_writer_start(struct perfvar_writer *writer, struct perfvar_open_calls *calls,
			  const struct perfvar_recorder *recorder);

/* Passes the names of new regions on to the recorder. */
void perfvar_writer_publish_names(struct perfvar_writer *writer);

/* Returns this thread's counts and state for the region @id. */
struct perfvar_ring_region *perfvar_writer_region(struct perfvar_writer *writer, uint32_t id);

/* Writes @count @slots: a call's details and then its row. If they do not fit, counts the call. */
void perfvar_writer_put(struct perfvar_writer *writer, const struct perfvar_row *slots,
			size_t count);

/* Charges the noise since the last check to the first @depth open calls. */
static inline void perfvar_writer_take_noise(struct perfvar_writer *writer, uint64_t depth)
{
	struct perfvar_thread *thread = &writer->thread;

	if (!perfvar_was_disturbed(thread))
		return;
	perfvar_details_prefault(&writer->details, thread->stack, depth);
	thread->noise_seen = perfvar_details_take_noise(&writer->details, thread->stack, depth);
}

/* Adds to a field that only this thread writes, while the recorder may read it. */
static inline void perfvar_shared_add(uint64_t *field, uint64_t amount)
{
	PERFVAR_RELEASE(*field, *field + amount);
}

#endif /* PERFVAR_RUNTIME_CORE_WRITER_H */
