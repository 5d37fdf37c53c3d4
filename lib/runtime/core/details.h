/* SPDX-License-Identifier: MIT */
/*
 * The details of a call are what its row carries beside the times: noise, counts and energy. Each
 * detail takes one slot of the ring, just before the row.
 */
#ifndef PERFVAR_RUNTIME_CORE_DETAILS_H
#define PERFVAR_RUNTIME_CORE_DETAILS_H

#include "energy_page.h"
#include "noise.h"
#include "timers.h"

/*
 * Flags in an open call's region field. Each makes the inline code leave the call's end to the
 * library, and says that part of the call's struct perfvar_call_start is valid.
 */
#define PERFVAR_CALL_DISTURBED (1U << 26)
#define PERFVAR_CALL_MEASURED (1U << 25)
#define PERFVAR_CALL_TIMED (1U << 23)
#define PERFVAR_CALL_PAUSED (1U << 22)
#define PERFVAR_CALL_HAS_START \
	(PERFVAR_CALL_DISTURBED | PERFVAR_CALL_MEASURED | PERFVAR_CALL_TIMED | PERFVAR_CALL_PAUSED)

#define PERFVAR_MAX_DETAILS (PERFVAR_NR_NOISE_KINDS + 2 * PERFVAR_MAX_EVENTS + 2)

/*
 * The totals when a call began. @noise is valid with PERFVAR_CALL_DISTURBED, and the energy and the
 * counters with PERFVAR_CALL_MEASURED.
 */
struct perfvar_call_start {
	struct perfvar_noise_total noise[PERFVAR_NR_NOISE_KINDS];
	struct perfvar_energy_sample energy;
	bool has_counters;
	struct perfvar_reading counters[PERFVAR_MAX_EVENTS];
	/* With PERFVAR_CALL_PAUSED: the total length and the number of the pauses. */
	uint64_t paused_ns, pauses;
	/* With PERFVAR_CALL_TIMED: the chosen timer, and its first reading. */
	const struct perfvar_timer *timer;
	uint64_t ticks;
};

/* One thread's sources of details. Zero it before the first use. */
struct perfvar_details {
	struct perfvar_noise noise;
	struct perfvar_counters *counters;
	size_t nr_counters;
	/* The page stays mapped when the thread ends, for the next thread that gets the ring. */
	const struct perfvar_energy_page *energy_page;
	/* An array that is indexed by the call's place in the stack. */
	struct perfvar_call_start *starts;
	/* How many entries of @starts have been faulted in. */
	uint64_t nr_touched_starts;
	struct perfvar_ring *ring;
	/* A bit for each source that has failed in this thread. */
	unsigned int failed_sources;
};

/* Opens the sources that @recorder asks for. A failure is recorded in @ring, and is not fatal. */
void perfvar_details_open(struct perfvar_details *details, const struct perfvar_recorder *recorder,
			  struct perfvar_call_start *starts, struct perfvar_ring *ring);
void perfvar_details_close(struct perfvar_details *details);

/* Returns whether each call needs readings of counters or energy, which only the library takes. */
static inline bool perfvar_details_need_readings(const struct perfvar_details *details)
{
	return details->nr_counters || details->energy_page;
}

/*
 * Faults in the starts of the first @depth calls, and keeps those faults out of all calls' noise.
 */
void perfvar_details_prefault(struct perfvar_details *details, struct perfvar_call_stack *stack,
			      uint64_t depth);

/* Charges new noise to the first @depth calls of @stack. Returns the noise's sequence count. */
uint32_t perfvar_details_take_noise(struct perfvar_details *details,
				    struct perfvar_call_stack *stack, uint64_t depth);

/* Reads the counters and the energy at the start of @call, which is at @place in the stack. */
void perfvar_details_begin(struct perfvar_details *details, struct perfvar_call *call,
			   size_t place);

/* Fills @slots with the details of a call that has just ended, and returns their number. */
size_t perfvar_details_end(struct perfvar_details *details, const struct perfvar_call *call,
			   size_t place, struct perfvar_row *slots);

/*
 * The noise and counts between these two calls are subtracted from the open calls, and the pause's
 * length @ns is stored with them. @pause carries the totals from the first to the second.
 */
void perfvar_details_pause(struct perfvar_details *details, struct perfvar_call_stack *stack,
			   struct perfvar_call_start *pause);
void perfvar_details_resume(struct perfvar_details *details, const struct perfvar_call_start *pause,
			    struct perfvar_call_stack *stack, uint64_t ns);

/* Scales the details in @slots to those of the first @part of a call that has lasted @whole. */
void perfvar_details_scale(struct perfvar_row *slots, size_t count, uint64_t part, uint64_t whole);

/*
 * Takes a finished call out of the call @outer, which is at @place in the stack and began earlier.
 * The finished call has lasted @span_ns, and has the details in @slots.
 */
void perfvar_details_take_out(struct perfvar_details *details, struct perfvar_call *outer,
			      size_t place, const struct perfvar_row *slots, size_t count,
			      uint64_t span_ns);

static inline struct perfvar_row perfvar_detail_slot(uint32_t key, uint64_t first, uint64_t second)
{
	return (struct perfvar_row){ .begin = first,
				     .end = second,
				     .region = PERFVAR_ROW_DETAIL | key };
}

#endif /* PERFVAR_RUNTIME_CORE_DETAILS_H */
