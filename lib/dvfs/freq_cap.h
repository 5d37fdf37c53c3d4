/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Borrows a cpufreq policy's scaling_max_freq, and gives it back. Whoever has the lock on
 * that file has it; the journal says what it was, for whoever has to restore it.
 */
#ifndef PERFVAR_DVFS_FREQ_CAP_H
#define PERFVAR_DVFS_FREQ_CAP_H

#include "base/cpu_set.h"
#include "base/error.h"
#include "platform/cpufreq.h"

struct freq_cap {
	uint32_t number;
	/* Of scaling_max_freq. A forked child shares its lock. */
	int fd;
	bool is_held;
};

int freq_cap_open(struct freq_cap *cap, uint32_t number, struct error *error);
void freq_cap_close(struct freq_cap *cap);

/*
 * Says that the job, whose ranks all give the same @job text, may run on @cpus. Fails with
 * -EBUSY unless the limit is free, and is then held, or another rank holds it.
 */
int freq_cap_claim(struct freq_cap *cap, const char *job, const struct cpu_set *cpus,
		   struct error *error);

/* Adds the CPUs of all ranks that have claimed it. */
void freq_cap_claimed_cpus(const struct freq_cap *cap, struct cpu_set *cpus);

/* Journals a limit that is held, before it is first set. Returns the limit in force, or -errno. */
int64_t freq_cap_save(const struct freq_cap *cap, struct error *error);

int freq_cap_set(const struct freq_cap *cap, uint32_t khz);

/* Returns 1 if it has restored it, 0 if there was no need, and -EINPROGRESS if it is in use. */
int freq_cap_restore(struct freq_cap *cap, struct error *error);

/*
 * Restores what the caller's dead jobs have left, and for root every user's. Returns how
 * many of those it could not.
 */
int limits_restore_all(void (*tell)(const char *message));

/* A file beside the journals, for all CPUs. Returns a descriptor, or -errno. */
int freq_cap_open_requests(void);

#endif /* PERFVAR_DVFS_FREQ_CAP_H */
