/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the votes of governors/freq_request.h from a job's ranks, through shared memory. */
#ifndef PERFVAR_DVFS_FREQ_REQUEST_H
#define PERFVAR_DVFS_FREQ_REQUEST_H

#include <stdint.h>

/* Zero it to start. */
struct freq_requests {
	uint64_t *slots;
	uint64_t job_hash;
};

/* Without the shared memory, each rank is left with its own vote. */
void freq_requests_open(struct freq_requests *requests, const char *job);
void freq_requests_close(struct freq_requests *requests);

/* Returns the highest vote of @round so far. */
uint32_t freq_requests_add(const struct freq_requests *requests, uint64_t round, uint32_t request);

#endif /* PERFVAR_DVFS_FREQ_REQUEST_H */
