/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The file in which the ranks of a job list the CPUs that they run on, so that they can tell when
 * they have all CPUs of a cpufreq policy between them.
 */
#ifndef PERFVAR_DVFS_CLAIMS_H
#define PERFVAR_DVFS_CLAIMS_H

#include "base/cpu_set.h"

#define CLAIMS_JOB_SIZE 2048

struct claims {
	/* The job's id and settings, which all its ranks share. */
	char job[CLAIMS_JOB_SIZE];
	struct cpu_set cpus;
};

/* Returns false, and leaves @claims empty, if the file is too short to hold any. */
bool claims_read(int fd, struct claims *claims);

/* Replaces the contents of the file. Fails with -errno. */
int claims_write(int fd, const struct claims *claims);

#endif /* PERFVAR_DVFS_CLAIMS_H */
