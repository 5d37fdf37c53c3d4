// SPDX-License-Identifier: GPL-2.0-or-later

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dvfs/freq_cap.h"
#include "dvfs/freq_request.h"
#include "governors/freq_request.h"

/* One user's jobs share the file. Two that meet in a slot spoil only each other's votes. */
#define NR_SLOTS 4096
#define FILE_SIZE (NR_SLOTS * sizeof(uint64_t))

void ballot_open(struct ballot *ballot, const char *job)
{
	int fd = limits_open_ballots();
	void *slots = MAP_FAILED;

	if (fd < 0)
		return;
	if (!posix_fallocate(fd, 0, FILE_SIZE))
		slots = mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);

	ballot->slots = slots == MAP_FAILED ? NULL : slots;
	while (*job)
		ballot->job_hash = 31 * ballot->job_hash + (unsigned char)*job++;
}

void ballot_close(struct ballot *ballot)
{
	if (ballot->slots)
		munmap(ballot->slots, FILE_SIZE);
	ballot->slots = NULL;
}

uint32_t ballot_cast(const struct ballot *ballot, uint64_t round, uint32_t vote)
{
	uint64_t ours = (round + ballot->job_hash) << BALLOT_BITS | vote, *slot, seen;

	if (!ballot->slots)
		return vote;

	slot = &ballot->slots[(2 * ballot->job_hash + round % 2) % NR_SLOTS];
	seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
	do {
		if (seen >> BALLOT_BITS == ours >> BALLOT_BITS && seen >= ours)
			return seen - ours + vote;
	} while (!__atomic_compare_exchange_n(slot, &seen, ours, true, __ATOMIC_RELAXED,
					      __ATOMIC_RELAXED));
	return vote;
}
