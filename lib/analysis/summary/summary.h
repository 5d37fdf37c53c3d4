/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run folder, read and summed up over its threads and ranks. */
#ifndef PERFVAR_ANALYSIS_SUMMARY_SUMMARY_H
#define PERFVAR_ANALYSIS_SUMMARY_SUMMARY_H

#include <jansson.h>

#include "analysis/statistics.h"
#include "analysis/verdict.h"
#include "base/array.h"
#include "base/error.h"
#include "base/notes.h"
#include "runfile/count.h"
#include "runfile/domain.h"
#include "runfile/noise.h"
#include "runfile/run_folder.h"

#define RUN_UNKNOWN (-1)
#define RUN_MAX_REGION_EVENTS 16
/* Calls, and samples of the timer's noise. */
#define RUN_MIN_TO_FILTER 100

/* Adding @offset_ns, and @drift times the time since @at_ns, gives the first rank's time. */
struct run_clock {
	/* Null outside a job. */
	const char *source;
	uint64_t at_ns;
	double offset_ns, drift;
	/* NAN if it is not known. */
	double error_ns;
};

/* One "perfvar run": the only one, or a rank's. */
struct run_writer {
	json_t *manifest;
	/* RUN_UNKNOWN outside a job. */
	int rank;
	const char *host;
	uint64_t start_ns;
	/* Its end, or the last thing that it recorded if it was killed. */
	uint64_t last_ns;
	struct run_clock clock;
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
	/* While a host is being read. */
	uint64_t host_uj, host_ns;
};

struct run_metric {
	/* Its entry in the writer's manifest. */
	const json_t *description;
	const struct run_writer *writer;
	uint64_t samples, gaps, first_ns, last_ns;
	double first, last, min, mean, max;
};

struct run_noise {
	uint64_t count, ns;
	/* The rows that it hit. */
	uint64_t calls;
	/* To add to @count, for rows that have only their CPU's rate. */
	double estimate;
};

struct run_region_counter {
	uint64_t value, running_ns, uncounted_ns;
	uint64_t calls;
};

/* Of the calls that were long enough. */
struct run_region_energy {
	uint64_t uj, ns;
	uint64_t calls, too_short;
	/* The calls that were long enough, but during which the module took no snapshot. */
	uint64_t unrefreshed;
};

struct run_step {
	uint64_t sum_ns, max_ns;
	double last_end_ns;
	int late_rank;
	uint32_t nr_ranks;
};

/* There are no steps unless several ranks have recorded equally many calls. */
struct run_balance {
	DECLARE_ARRAY(struct run_step, steps);
	uint32_t nr_ranks;
	/* The steps' longest calls over their mean ones, less one; and the time between the two. */
	double imbalance, lost_ns;
	int late_rank;
	size_t times_late;

	/* While a writer is being read. */
	const struct run_writer *writer;
	uint32_t tid;
	size_t next_step;
};

struct run_region {
	char *name;
	/* In a data folder: whether it is region 1000. */
	bool is_step;
	struct run_balance balance;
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

	/* The rest is of the rows alone. A kind is in a mask if that holds for any row. */
	struct run_noise noise[PERFVAR_NR_NOISE_KINDS];
	uint32_t noise_uncounted, noise_untimed, noise_estimated;
	/* By the index in the run's region events. */
	struct run_region_counter counters[RUN_MAX_REGION_EVENTS];
	struct run_region_energy energy;

	/* Each gauge's measured length less its intended one. */
	struct sample timer_noise;
	/* After run_judge_timing(). */
	struct verdict verdict;
};

struct run_frequency {
	uint32_t khz;
	/* The mean over the cpufreq policies. */
	double ns;
	/* Summed over the CPUs. */
	double busy_ns;
};

struct run_dvfs {
	/* The manifest's "governor"; null if no policy ran. */
	const json_t *description;
	/* The fastest first. */
	DECLARE_ARRAY(struct run_frequency, frequencies);
	double busy_ns;
	/* Their ratio is the frequency achieved. */
	double cycles, awake_ns;
	/* The highest of the policy's last estimates. */
	int64_t slowdown_ppm;
};

/* What the kernel has told of the job's processes, summed over the ranks. */
struct run_usage {
	bool is_known;
	uint64_t user_ns, system_ns;
	/* The estimated cost of a page fault, or zero if there is no estimate. */
	double fault_ns;
};

struct run {
	const char *path;
	int fd;
	json_t *manifest;
	DECLARE_ARRAY(struct run_writer, writers);

	/* The earliest start, on the first rank's clock. */
	uint64_t origin_ns;
	/* Of the slowest rank. */
	uint64_t elapsed_ns;
	/* The first that is not zero. RUN_UNKNOWN if the end was not recorded. */
	int exit_status;
	int signal;
	uint64_t recorder_cpu_ns;
	struct run_usage usage;
	/* The calls of threads that had no ring. They are in no region's count. */
	uint64_t lost_calls;
	/* Recorded on the fake hardware. */
	bool simulated;
	/* Zero unless this is a data folder of TacVar's, which has only regions. */
	size_t tacvar_ranks;

	struct run_event events[RUN_MAX_EVENTS];
	size_t nr_events;
	DECLARE_ARRAY(struct run_thread, threads);
	DECLARE_ARRAY(struct run_domain, domains);
	/* Packages and DRAM. */
	struct run_domain energy_total;
	DECLARE_ARRAY(struct run_metric, metrics);
	DECLARE_ARRAY(struct run_region, regions);
	uint64_t region_gaps;
	/* Their totals are not used. */
	struct run_event region_events[RUN_MAX_REGION_EVENTS];
	size_t nr_region_events;
	/* The shortest call that has energy; zero if none was to have any. */
	uint64_t min_energy_ns;
	struct run_dvfs dvfs;
	/* After run_judge_timing(): the costliest timer and its error at best, or null and NAN. */
	const char *timer;
	double timer_cost_ns;
	bool is_calibrated;

	struct notes *missing;
	struct notes *passed_over;
	/* The notes in @missing that are about the folder itself. */
	struct notes *damage;
};

/*
 * Fails only if there is no run to speak of. What can be read of damaged files
 * is used, and noted. Call run_free() in either case.
 */
int run_load(struct run *run, const char *path, struct error *error);

/* The same, but it reads only the manifests. */
int run_open(struct run *run, const char *path, struct error *error);
void run_free(struct run *run);
void run_region_free(struct run_region *region);

/* Gives each region of a loaded run its verdict. Fails with -ENOMEM. */
int run_judge_timing(struct run *run);

/* Returns a number from the "end" of a writer's manifest, or from its "usage"; zero if absent. */
uint64_t run_writer_total(const struct run_writer *writer, const char *key);

/* Returns the estimated nanoseconds that a region has lost to faults which were not timed, or NAN. */
double run_region_fault_ns(const struct run *run, const struct run_region *region);

static inline uint64_t run_region_calls(const struct run_region *region)
{
	return region->lengths_ns.count + region->dropped + region->skipped;
}

static inline bool run_region_knows(const struct run_region *region, size_t noise_kind)
{
	return region->lengths_ns.count && !(region->noise_uncounted & 1U << noise_kind);
}

static inline uint64_t run_noise_count(const struct run_noise *noise)
{
	return noise->count + (uint64_t)(noise->estimate + 0.5);
}

static inline struct count run_region_count(const struct run_region *region, size_t event)
{
	const struct run_region_counter *counter = &region->counters[event];

	if (!counter->calls)
		return (struct count){ 0 };
	return count_scaled(counter->value, counter->running_ns + counter->uncounted_ns,
			    counter->running_ns);
}

static inline double run_region_watts(const struct run_region *region)
{
	return (double)NS_PER_US * (double)region->energy.uj / (double)region->energy.ns;
}

#endif /* PERFVAR_ANALYSIS_SUMMARY_SUMMARY_H */
