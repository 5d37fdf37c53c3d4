// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Keeps each job's highest request in two slots of a shared file, for odd and even rounds. A slot
 * holds the round in its high bits, and the request in its low bits.
 */

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dvfs/freq_cap.h"
#include "dvfs/freq_request.h"
#include "governors/freq_request.h"

/* All jobs of a user share the file. Two jobs that hash to one slot disturb only each other. */
#define NR_SLOTS 4096
#define FILE_SIZE (NR_SLOTS * sizeof(uint64_t))

void freq_requests_open(struct freq_requests *requests, const char *job)
{
	int fd = freq_cap_open_requests();
	void *slots = MAP_FAILED;

	if (fd < 0)
		return;
	if (!posix_fallocate(fd, 0, FILE_SIZE))
		slots = mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);

	requests->slots = slots == MAP_FAILED ? NULL : slots;
	while (*job)
		requests->job_hash = 31 * requests->job_hash + (unsigned char)*job++;
}

void freq_requests_close(struct freq_requests *requests)
{
	if (requests->slots)
		munmap(requests->slots, FILE_SIZE);
	requests->slots = NULL;
}

uint32_t freq_requests_add(const struct freq_requests *requests, uint64_t round, uint32_t request)
{
	uint64_t ours = (round + requests->job_hash) << FREQ_REQUEST_BITS | request, *slot, seen;

	if (!requests->slots)
		return request;

	slot = &requests->slots[(2 * requests->job_hash + round % 2) % NR_SLOTS];
	seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
	do {
		if (seen >> FREQ_REQUEST_BITS == ours >> FREQ_REQUEST_BITS && seen >= ours)
			return seen - ours + request;
	} while (!__atomic_compare_exchange_n(slot, &seen, ours, true, __ATOMIC_RELAXED,
					      __ATOMIC_RELAXED));
	return request;
}
