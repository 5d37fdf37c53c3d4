/* SPDX-License-Identifier: GPL-2.0-only */
/* Gathers the votes of governors/freq_request.h, which come one by one in each round. */
#ifndef PERFVAR_KMOD_FREQ_REQUEST_H
#define PERFVAR_KMOD_FREQ_REQUEST_H

#include <linux/list.h>
#include <linux/workqueue.h>

#include <perfvar/governor.h>

/* Those with equal keys vote together. Zero it first. */
struct perfvar_ballot_key {
	u64 interval_ms;
	/* A descriptor, or else a user's job; neither for the cpufreq governor. */
	const void *descriptor;
	u64 uid;
	char job[PERFVAR_JOB_SIZE];
};

/* Zero it to start. */
struct perfvar_voter {
	struct perfvar_ballot *ballot;
	struct list_head node;
	u64 round;
	/* The highest vote of @round so far. */
	u32 highest;
	/* Runs when a later vote has raised that. */
	struct work_struct overruled;
};

int perfvar_ballot_join(struct perfvar_voter *voter, const struct perfvar_ballot_key *key,
			work_func_t overruled);

/* Waits for its work. Both do nothing for one that has not joined. */
void perfvar_ballot_leave(struct perfvar_voter *voter);
void perfvar_ballot_cast(struct perfvar_voter *voter, u64 round, u32 vote);

#endif /* PERFVAR_KMOD_FREQ_REQUEST_H */
