/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums of the noise, counters and energy that calls carry, for one call or for many. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_CALL_DETAILS_H
#define PERFVAR_ANALYSIS_SUMMARY_CALL_DETAILS_H

#include "runfile/read/stream.h"

struct noise_total {
	uint64_t count, ns;
	/* How many calls this kind of noise has hit. */
	uint64_t calls;
	/* A further count, for the calls of which only their CPU's rate is known. */
	double estimate;
};

struct counter_total {
	/* The event had a hardware counter for @running_ns, and lacked one for @uncounted_ns. */
	uint64_t value, running_ns, uncounted_ns;
	uint64_t calls;
};

struct energy_total {
	/* These three cover the calls whose energy is known. */
	uint64_t uj, ns, calls;
	/* The calls that were too short for the counter. */
	uint64_t too_short;
	/* The calls that were long enough, but during which the module took no snapshot. */
	uint64_t unrefreshed;
};

/* A zeroed one has no calls. */
struct call_details {
	uint64_t calls;
	/* A kind of noise is in one of these masks if that holds for any of the calls. */
	uint32_t noise_uncounted, noise_untimed, noise_estimated;
	struct noise_total noise[PERFVAR_NR_NOISE_KINDS];
	/* The counters by the index in run.region_events. */
	struct counter_total counters[RUN_MAX_REGION_EVENTS];
	struct energy_total energy;
};

/* Adds only the values that @call carries. Returns how long its thread was off its CPU. */
uint64_t details_add_values(struct call_details *details, const struct detail_layout *layout,
			    const struct call *call);

/* Counts @call, for which the caller has estimated the kinds of noise in the mask @estimated. */
static inline void details_count_call(struct call_details *details,
				      const struct detail_layout *layout, const struct call *call,
				      uint32_t estimated)
{
	if (layout->infers_migration) {
		estimated |= NOISE_BIT(MIGRATION);
		details->noise[PERFVAR_NOISE_MIGRATION].count += call->has_migrated;
		details->noise[PERFVAR_NOISE_MIGRATION].calls += call->has_migrated;
	}
	details->calls++;
	details->noise_estimated |= estimated;
	details->noise_uncounted |= ~(layout->noise_counted | estimated);
	details->noise_untimed |= ~layout->noise_timed;
}

/* Sets @details to those of one call of @item. */
void details_of_call(struct call_details *details, const struct item *item,
		     const struct call *call);

/* Returns whether every call has a count of the noise @kind. */
static inline bool details_count_noise(const struct call_details *details, size_t kind)
{
	return details->calls && !(details->noise_uncounted & 1U << kind);
}

/* Returns whether every call also has a time for the noise @kind. */
static inline bool details_time_noise(const struct call_details *details, size_t kind)
{
	return details_count_noise(details, kind) && !(details->noise_untimed & 1U << kind);
}

static inline uint64_t noise_total_count(const struct noise_total *noise)
{
	return noise->count + (uint64_t)(noise->estimate + 0.5);
}

/* Returns the count of an event, scaled up for any time in which it had no hardware counter. */
struct count details_event_count(const struct call_details *details, size_t event);

static inline double energy_total_watts(const struct energy_total *energy)
{
	return (double)NS_PER_US * (double)energy->uj / (double)energy->ns;
}

#endif /* PERFVAR_ANALYSIS_SUMMARY_CALL_DETAILS_H */
