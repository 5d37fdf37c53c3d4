/* SPDX-License-Identifier: MIT */
/* What a row carries beside its times: noise, counters and energy. */
#ifndef PERFVAR_RUNTIME_CORE_DETAILS_H
#define PERFVAR_RUNTIME_CORE_DETAILS_H

#include "energy_page.h"
#include "noise.h"
#include "timers.h"

/* In an open call's region field. They keep the inline code from ending that call. */
#define PERFVAR_CALL_DISTURBED (1U << 26)
#define PERFVAR_CALL_MEASURED (1U << 25)
#define PERFVAR_CALL_TIMED (1U << 23)
#define PERFVAR_CALL_PAUSED (1U << 22)
#define PERFVAR_CALL_HAS_START \
	(PERFVAR_CALL_DISTURBED | PERFVAR_CALL_MEASURED | PERFVAR_CALL_TIMED | PERFVAR_CALL_PAUSED)

#define PERFVAR_MAX_DETAILS (PERFVAR_NR_NOISE_KINDS + 2 * PERFVAR_MAX_EVENTS + 2)

/* The totals when a call began: the noise if it is disturbed, the rest if it is measured. */
struct perfvar_call_start {
	struct perfvar_noise_total noise[PERFVAR_NR_NOISE_KINDS];
	struct perfvar_energy_sample energy;
	bool has_counters;
	struct perfvar_reading counters[PERFVAR_MAX_EVENTS];
	/* If it is paused: for how long, and how often. */
	uint64_t paused_ns, pauses;
	/* If it is timed: by which timer, and that timer's first reading. */
	const struct perfvar_timer *timer;
	uint64_t ticks;
};

/* One thread's sources. Zero it before the first use. */
struct perfvar_details {
	struct perfvar_noise noise;
	struct perfvar_counters *counters;
	size_t nr_counters;
	/* Kept for the ring's next thread. */
	const struct perfvar_energy_page *energy_page;
	/* By the call's place in the stack. */
	struct perfvar_call_start *starts;
	/* How many of those have been faulted in. */
	uint64_t nr_touched_starts;
	struct perfvar_ring *ring;
	/* A bit for each source that has failed in this thread. */
	unsigned int failed_sources;
};

/* What cannot be opened is left out, and noted in @ring. */
void perfvar_details_open(struct perfvar_details *details, const struct perfvar_recorder *recorder,
			  struct perfvar_call_start *starts, struct perfvar_ring *ring);
void perfvar_details_close(struct perfvar_details *details);

/* Whether every call has to be measured by the library. */
static inline bool perfvar_details_measure(const struct perfvar_details *details)
{
	return details->nr_counters || details->energy_page;
}

/* Faults in the starts of the first @depth calls, and keeps that out of every call's noise. */
void perfvar_details_reach(struct perfvar_details *details, struct perfvar_call_stack *stack,
			   uint64_t depth);

/* Gives new noise to the first @depth calls of @stack. Returns its sequence. */
uint32_t perfvar_details_take_noise(struct perfvar_details *details,
				    struct perfvar_call_stack *stack, uint64_t depth);

void perfvar_details_begin(struct perfvar_details *details, struct perfvar_call *call,
			   size_t place);

/* Fills @slots for a call that has just ended, and returns how many. */
size_t perfvar_details_end(struct perfvar_details *details, const struct perfvar_call *call,
			   size_t place, struct perfvar_row *slots);

/* What happens between these two is taken out of the open calls. @pause is for their use. */
void perfvar_details_pause(struct perfvar_details *details, struct perfvar_call_stack *stack,
			   struct perfvar_call_start *pause);
void perfvar_details_resume(struct perfvar_details *details, const struct perfvar_call_start *pause,
			    struct perfvar_call_stack *stack, uint64_t ns);

static inline struct perfvar_row perfvar_detail_slot(uint32_t key, uint64_t first, uint64_t second)
{
	return (struct perfvar_row){ .begin = first,
				     .end = second,
				     .region = PERFVAR_ROW_DETAIL | key };
}

#endif /* PERFVAR_RUNTIME_CORE_DETAILS_H */
