/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A process that outlives this one, to clean up after it however it ends. */
#ifndef PERFVAR_DVFS_GUARDIAN_H
#define PERFVAR_DVFS_GUARDIAN_H

#include <sys/types.h>

#include "base/array.h"

struct guardian {
	pid_t pid;
	/* The guardian waits for this to close. */
	int pipe_fd;
};

struct guardian_task {
	/* The only descriptors that it keeps, in any order. */
	DECLARE_ARRAY(int, fds);
	void (*clean_up)(void *data);
	void *data;
};

int guardian_start(struct guardian *guardian, struct guardian_task *task);

/* Has it clean up now, and if @waits is set, waits for that. Does nothing for a zeroed one. */
void guardian_stop(struct guardian *guardian, bool waits);

#endif /* PERFVAR_DVFS_GUARDIAN_H */
