// SPDX-License-Identifier: MIT
/* Moves the library's descriptors to high numbers, and checks their identity before each use. */

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include "descriptor.h"
#include "process_safety.h"

#define BUDGET_SHARE 16
/* Start no higher, since every fork copies the kernel's table up to the highest descriptor. */
#define HIGHEST_START 65536

static uint64_t budget_used;

/* This takes the lock because copy_above_limit() raises the limit for a moment under it. */
static uint64_t soft_limit(void)
{
	struct rlimit limit = { 0 };

	perfvar_lock();
	getrlimit(RLIMIT_NOFILE, &limit);
	perfvar_unlock();
	return limit.rlim_cur;
}

bool perfvar_descriptor_budget_take(unsigned int count)
{
	if (__atomic_add_fetch(&budget_used, count, __ATOMIC_RELAXED) <=
	    soft_limit() / BUDGET_SHARE)
		return true;
	perfvar_descriptor_budget_return(count);
	return false;
}

void perfvar_descriptor_budget_return(unsigned int count)
{
	__atomic_sub_fetch(&budget_used, count, __ATOMIC_RELAXED);
}

/*
 * Returns a copy of @fd above the soft limit, or -1. The limit applies only when a descriptor is
 * created, so the copy stays valid after the limit is lowered again.
 */
static int copy_above_limit(int fd)
{
	struct rlimit own, raised, found;
	int copy;

	if (getrlimit(RLIMIT_NOFILE, &own) || own.rlim_cur >= MIN(own.rlim_max, HIGHEST_START))
		return -1;

	raised = (struct rlimit){ own.rlim_max, own.rlim_max };
	if (prlimit(0, RLIMIT_NOFILE, &raised, &own))
		return -1;
	copy = fcntl(fd, F_DUPFD_CLOEXEC, (int)MIN(own.rlim_cur, HIGHEST_START));
	/* If the program has set a limit in the meantime, put that one back. */
	if (!prlimit(0, RLIMIT_NOFILE, &own, &found) &&
	    (found.rlim_cur != raised.rlim_cur || found.rlim_max != raised.rlim_max))
		setrlimit(RLIMIT_NOFILE, &found);
	return copy;
}

/* Leaves the numbers below FD_SETSIZE to the program if it can, since select() needs them. */
static int copy_below_limit(int fd)
{
	uint64_t limit = soft_limit();

	return fcntl(fd, F_DUPFD_CLOEXEC, (int)MIN(limit - limit / BUDGET_SHARE, FD_SETSIZE));
}

static bool identify(int fd, bool is_event, uint64_t *identity)
{
	struct stat status;

	if (is_event)
		return !ioctl(fd, PERF_EVENT_IOC_ID, identity);
	if (fstat(fd, &status) || !S_ISCHR(status.st_mode))
		return false;
	*identity = status.st_rdev;
	return true;
}

int perfvar_descriptor_keep(struct perfvar_descriptor *kept, int fd, bool is_budgeted)
{
	int copy;

	perfvar_lock();
	copy = copy_above_limit(fd);
	perfvar_unlock();

	*kept = (struct perfvar_descriptor){ .uses_budget = copy < 0 && is_budgeted };
	if (kept->uses_budget && !perfvar_descriptor_budget_take(1)) {
		close(fd);
		return -EMFILE;
	}
	if (copy < 0)
		copy = copy_below_limit(fd);
	if (copy >= 0)
		close(fd);

	kept->fd = copy >= 0 ? copy : fd;
	kept->is_event = !identify(kept->fd, false, &kept->identity) &&
			 identify(kept->fd, true, &kept->identity);
	return 0;
}

bool perfvar_descriptor_is_ours(const struct perfvar_descriptor *kept)
{
	uint64_t identity = 0;

	return identify(kept->fd, kept->is_event, &identity) && identity == kept->identity;
}

void perfvar_descriptor_close(const struct perfvar_descriptor *kept)
{
	if (perfvar_descriptor_is_ours(kept))
		close(kept->fd);
	perfvar_descriptor_budget_return(kept->uses_budget);
}
