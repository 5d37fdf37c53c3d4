/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of a workload on a cluster, under one policy. */
#ifndef PERFVAR_SIM_ENGINE_SIMULATION_H
#define PERFVAR_SIM_ENGINE_SIMULATION_H

#include "sim/engine/fragmentation.h"
#include "sim/engine/placement.h"
#include "sim/model/cluster.h"
#include "sim/model/speed_table.h"
#include "sim/model/workload.h"

#define SLOWDOWN_BOUND_S 10

struct sim_policy;

/* How a job would run if it started. */
struct plan {
	uint32_t job, sockets;
	uint8_t family, speed;
	bool is_shrunk;
	/* What it adds to the idle machine's power. */
	int64_t extra_mw;
	/* It takes no longer than this. */
	int64_t estimate_us;
};

struct allocation {
	struct plan plan;
	int64_t start_us, end_us;
	/* These only if sockets are followed. They are indexes in the layout, as taken. */
	uint32_t *sockets;
	bool is_reused;
	struct job_fragmentation contribution;
};

enum left_out_reason {
	LEFT_OUT_TOO_LARGE,
	LEFT_OUT_OVER_CAP,
	LEFT_OUT_UNSTARTED,
	NR_LEFT_OUT_REASONS,
};

struct load {
	uint32_t busy_sockets, running_jobs, queued_jobs;
	int64_t milliwatts;
	/* Null unless sockets are followed. */
	struct fragmentation *fragmentation;
};

struct observer {
	void (*started)(struct observer *observer, const struct allocation *allocation);
	void (*left_out)(struct observer *observer, uint32_t job, enum left_out_reason reason);
	/* The load holds from @from_us to @until_us, which after the last job is TICKS_NEVER. */
	int (*load_changed)(struct observer *observer, const struct load *load, int64_t from_us,
			    int64_t until_us, struct error *error);
};

struct scenario {
	const struct cluster *cluster;
	const struct workload *workload;
	const struct sim_policy *policy;
	enum placement_strategy placement;
	/* Which sockets a job gets. The cluster then needs a layout. */
	bool follows_sockets;
	/* The policy knows each run time exactly. */
	bool ignores_requests;

	/* By job, the index of its pace and a factor on its times. Each may be null. */
	const uint8_t *speed_table_of;
	const double *noise;
	const struct speed_table *speed_tables;
	/* Of one socket, and of the whole machine or zero. */
	int64_t idle_mw, cap_mw;
	struct observer *observer;
};

enum outcome_value {
	OUTCOME_MEAN_WAIT,
	OUTCOME_MAX_WAIT,
	OUTCOME_MEAN_SLOWDOWN,
	OUTCOME_MAKESPAN,
	OUTCOME_UTILIZATION,
	OUTCOME_ENERGY,
	OUTCOME_PEAK_POWER,
	OUTCOME_MEAN_SPREAD,
	NR_OUTCOME_VALUES,
};

struct outcome {
	/* The figures are of these jobs: in seconds, joules and watts, or NAN. */
	size_t nr_started;
	double values[NR_OUTCOME_VALUES];
	/* Their first arrival and last end. */
	int64_t first_us, last_us;
	size_t nr_shrunk, nr_slowed, nr_left_out[NR_LEFT_OUT_REASONS];
};

int simulate(const struct scenario *scenario, struct outcome *outcome, struct error *error);

static inline const struct job *scenario_job(const struct scenario *scenario, uint32_t job)
{
	return &scenario->workload->jobs.items[job];
}

static inline const struct speed_table *scenario_speed_table(const struct scenario *scenario,
							     uint32_t job)
{
	return &scenario->speed_tables[scenario->speed_table_of ? scenario->speed_table_of[job] :
								  0];
}

#endif /* PERFVAR_SIM_ENGINE_SIMULATION_H */
