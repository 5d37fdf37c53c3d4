/* SPDX-License-Identifier: MIT */
/* Rules that find an NPB kernel's steps from the calls that the linker's --wrap shows us. */
#ifndef PERFVAR_ADAPTERS_NPB_H
#define PERFVAR_ADAPTERS_NPB_H

#include "adapter.h"

#define NPB_SLOTS 64
#define NPB_START(slot) (NPB_FIRST_START + (slot))
#define NPB_STOP(slot) (NPB_FIRST_START + NPB_SLOTS + (slot))

enum npb_event {
	NPB_NO_EVENT,
	NPB_ADI_CALLED,
	NPB_ADI_RETURNED,
	NPB_RHS_RETURNED,
	NPB_RANDOM_BATCH,
	NPB_ALLREDUCE_CALLED,
	NPB_PARALLEL_CALLED,
	NPB_PARALLEL_RETURNED,
	NPB_SOURCE_SOUGHT,
	NPB_SINK_SOUGHT,
	/* The starts and stops of NPB's own timers follow; see NPB_START() and NPB_STOP(). */
	NPB_FIRST_START,
};

struct npb_rule {
	const char *name;
	/* This is null for a kernel whose steps cannot be seen. */
	const char *step_description;
	/* The NPB timer that measures the whole kernel. */
	int total_slot;
	/* The events that begin and end a step. */
	int begins, ends;
	/* If this is not zero, a step ends only after this many @ends events. */
	int nr_ends;
	/*
	 * If this is set, only the first of a series of @begins events counts. Any other timer's
	 * start ends the series, except for this one.
	 */
	int within_run;
	/* If this is set, a step also ends where the next one begins. */
	bool follows_on;
	/* The first step begins with the total, and the time after the last step is not a step. */
	bool begins_with_total;
	bool is_in_threads;
	/* NPB's switch for its detail timers, if the rule needs those and the linker finds it. */
	int *flag;
};

struct npb_suite {
	const char *name;
	/* The list ends with a rule that has no name. */
	const struct npb_rule *rules;
};

/* Each of the adapters for MPI and OpenMP defines this. */
extern const struct npb_suite tacvar_npb_suite;

/* The MPI adapter calls these to read the settings and open the folder. Only rank 0 warns. */
void tacvar_npb_prepare(int rank);
void tacvar_npb_open(void);

/* Returns the rule for this program, or null if its kernel is not known. */
const struct npb_rule *tacvar_npb_rule(void);

/* Reports an event, which begins or ends a step if the rule says so. */
void tacvar_npb_see(int event);
void tacvar_npb_begin_total(void);
void tacvar_npb_end_total(void);

#endif /* PERFVAR_ADAPTERS_NPB_H */
