/* SPDX-License-Identifier: MIT */
/* Finds an NPB kernel's steps from the calls that the linker's --wrap lets us see. */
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
	/* Of NPB's own timers. */
	NPB_FIRST_START,
};

struct npb_rule {
	const char *name;
	/* Null for a kernel whose steps cannot be seen. */
	const char *step_description;
	int total_slot;
	int begins, ends;
	/* If not zero, a step ends at that many of @ends. */
	int nr_ends;
	/* Only the first of a run of @begins counts. Of the starts, this one does not break a run. */
	int within_run;
	/* A step also ends where the next begins. */
	bool follows_on;
	/* The first begins with the total, and what follows the last is no step. */
	bool begins_with_total;
	bool is_in_threads;
	/* NPB's switch for its detail timers, if the rule needs those and the linker finds it. */
	int *flag;
};

struct npb_suite {
	const char *name;
	/* Up to one with no name. */
	const struct npb_rule *rules;
};

/* Each adapter has one. */
extern const struct npb_suite tacvar_npb_suite;

/* Under MPI: read the settings, of which only the first rank speaks, and open the folder. */
void tacvar_npb_prepare(int rank);
void tacvar_npb_open(void);

/* Null if the kernel is not known. */
const struct npb_rule *tacvar_npb_rule(void);

void tacvar_npb_see(int event);
void tacvar_npb_begin_total(void);
void tacvar_npb_end_total(void);

#endif /* PERFVAR_ADAPTERS_NPB_H */
