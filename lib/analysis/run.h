/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run folder, read and summed up over its threads and ranks. */
#ifndef PERFVAR_ANALYSIS_RUN_H
#define PERFVAR_ANALYSIS_RUN_H

#include <jansson.h>

#include "analysis/statistics.h"
#include "format/count.h"
#include "format/domain.h"
#include "format/run_folder.h"
#include "util/array.h"
#include "util/error.h"

#define RUN_UNKNOWN (-1)

/* One "perfvar run": the only one, or a rank's. */
struct run_writer {
	json_t *manifest;
	/* RUN_UNKNOWN outside a job. */
	int rank;
	const char *host;
	uint64_t start_ns;
	/* Its end, or the last thing that it recorded if it was killed. */
	uint64_t last_ns;
};

struct run_thread {
	size_t writer;
	/* Zero for the row of the threads and times that have none of their own. */
	uint32_t pid, tid;
	char name[64];
	/* By the index in the run's events. */
	struct count counts[RUN_MAX_EVENTS];
};

struct run_event {
	char name[RUN_EVENT_NAME_SIZE];
	bool is_time;
	struct count total;
};

struct run_domain {
	char name[DOMAIN_NAME_SIZE];
	bool in_total;
	uint64_t uj;
	/* Over the intervals that are known; summed over hosts. */
	double watts;
	bool known;
	bool has_gaps;
};

struct run_region {
	char *name;
	/* The lengths of the calls that left a row, in no particular order. */
	DECLARE_ARRAY(uint64_t, lengths_ns);
	struct distribution distribution;
	uint64_t dropped;
	uint64_t skipped;
	uint64_t unmatched;
	uint64_t migrated;
	/* Of the calls that were timed: those with a row and those dropped. */
	uint64_t sum_ns;
	uint64_t max_ns;
};

struct run {
	const char *path;
	int fd;
	json_t *manifest;
	DECLARE_ARRAY(struct run_writer, writers);

	/* Of the slowest rank. */
	uint64_t elapsed_ns;
	/* The first that is not zero. RUN_UNKNOWN if the end was not recorded. */
	int exit_status;
	int signal;
	uint64_t recorder_cpu_ns;
	/* Recorded on the fake hardware. */
	bool simulated;

	struct run_event events[RUN_MAX_EVENTS];
	size_t nr_events;
	DECLARE_ARRAY(struct run_thread, threads);
	DECLARE_ARRAY(struct run_domain, domains);
	/* Packages and DRAM. */
	struct run_domain energy_total;
	DECLARE_ARRAY(struct run_region, regions);
	uint64_t region_gaps;

	json_t *missing;
	json_t *passed_over;
	/* The notes in @missing that are about the folder itself. */
	json_t *damage;
};

/*
 * Fails only if there is no run to speak of. What can be read of damaged files
 * is used, and noted. Call run_free() in either case.
 */
int run_load(struct run *run, const char *path, struct error *error);
void run_free(struct run *run);

static inline uint64_t run_region_calls(const struct run_region *region)
{
	return region->lengths_ns.count + region->dropped + region->skipped;
}

#endif /* PERFVAR_ANALYSIS_RUN_H */
