/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the votes of governors/freq_request.h from a job's ranks, through shared memory. */
#ifndef PERFVAR_DVFS_FREQ_REQUEST_H
#define PERFVAR_DVFS_FREQ_REQUEST_H

#include <stdint.h>

/* Zero it to start. */
struct ballot {
	uint64_t *slots;
	uint64_t job_hash;
};

/* Without the shared memory, each rank is left with its own vote. */
void ballot_open(struct ballot *ballot, const char *job);
void ballot_close(struct ballot *ballot);

/* Returns the highest vote of @round so far. */
uint32_t ballot_cast(const struct ballot *ballot, uint64_t round, uint32_t vote);

#endif /* PERFVAR_DVFS_FREQ_REQUEST_H */
