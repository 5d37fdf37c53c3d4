// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Stores the job's text, and then as many blocks of 1024 CPUs as the set needs, but at least one.
 * The first release stored exactly one block, so its files can still be read.
 */

#include <stddef.h>
#include <unistd.h>

#include "dvfs/claims.h"

static size_t size_up_to(int last_cpu)
{
	return offsetof(struct claims, cpus) + (last_cpu / CPU_SETSIZE + 1) * sizeof(cpu_set_t);
}

bool claims_read(int fd, struct claims *claims)
{
	*claims = (struct claims){ 0 };
	if (pread(fd, claims, sizeof(*claims), 0) >= (ssize_t)size_up_to(0))
		return true;

	*claims = (struct claims){ 0 };
	return false;
}

int claims_write(int fd, const struct claims *claims)
{
	size_t size = size_up_to(0);
	ssize_t written;

	cpu_set_for_each(cpu, &claims->cpus)
		size = size_up_to(cpu);

	written = pwrite(fd, claims, size, 0);
	if (written < 0 || ftruncate(fd, written))
		return -errno;
	return (size_t)written == size ? 0 : -ENOSPC;
}
