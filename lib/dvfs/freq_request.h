/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the highest frequency request among a job's ranks, through shared memory.
 * governors/freq_request.h says what a request is.
 */
#ifndef PERFVAR_DVFS_FREQ_REQUEST_H
#define PERFVAR_DVFS_FREQ_REQUEST_H

#include <stdint.h>

/* A zeroed one is not shared, and sees only the caller's request. */
struct freq_requests {
	uint64_t *slots;
	uint64_t job_hash;
};

/* Maps the shared memory for @job. If that fails, each rank follows its own request. */
void freq_requests_open(struct freq_requests *requests, const char *job);
void freq_requests_close(struct freq_requests *requests);

/* Adds @request to @round, and returns the highest request of that round so far. */
uint32_t freq_requests_add(const struct freq_requests *requests, uint64_t round, uint32_t request);

#endif /* PERFVAR_DVFS_FREQ_REQUEST_H */
