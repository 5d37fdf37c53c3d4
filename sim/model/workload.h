/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs to simulate, from scorsa's JSON, SWF or the output of sacct. */
#ifndef PERFVAR_SIM_MODEL_WORKLOAD_H
#define PERFVAR_SIM_MODEL_WORKLOAD_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/notes.h"

#define WORKLOAD_MAX_JOBS 10000000
#define WORKLOAD_MAX_NAME 200
#define WORKLOAD_MAX_TASKS 1000000000

/* In the order in which a converted trace takes them. */
enum job_scale {
	JOB_RIGID,
	JOB_SCALES_BOTH,
	JOB_SCALES_OUT,
	/* It needs all its sockets in one node. */
	JOB_SCALES_UP,
	JOB_NR_SCALES,
};

struct job {
	int64_t arrival_us, run_us;
	/* Zero if it made no request. */
	int64_t requested_us;
	uint64_t memory_mib;
	/* For workload_text(). A job may have no profile, which is then empty. */
	uint32_t id, profile;
	uint32_t tasks, line;
	uint32_t color : 24, scale : 8;
};

/* Why a record of a trace is not a job. */
enum workload_drop {
	DROP_NO_SIZE,
	DROP_TOO_LARGE,
	DROP_NO_RUN_TIME,
	DROP_NO_REQUEST,
	DROP_NO_SUBMIT_TIME,
	DROP_UNFINISHED,
	NR_DROPS,
};

struct workload {
	const char *name;
	DECLARE_ARRAY(struct job, jobs);
	DECLARE_ARRAY(char, text);
	/* The machine that a trace tells of, or zero. */
	uint32_t nr_processors;
	bool is_size_guessed;
	size_t dropped[NR_DROPS];
	/* Jobs that ran longer than they had asked, and are cut to that. */
	size_t nr_cut;
	struct notes *notes;
};

/* Makes an empty workload. Fails with -ENOMEM. Call workload_free() also after a failure. */
int workload_init(struct workload *workload);
void workload_free(struct workload *workload);

/* Appends @job with copies of the texts, and returns it, or null without memory. */
struct job *workload_add_job(struct workload *workload, struct job job, const char *id,
			     const char *profile);

/* Shifts all arrivals so that the earliest is at time zero. */
void workload_start_at_zero(struct workload *workload);

/*
 * Drops and counts the jobs that are larger than the trace's machine. If any job has a requested
 * time, the jobs without one are dropped too.
 */
void workload_drop_unusable(struct workload *workload);

/* Cuts each job's run time to its requested time, and adds a note if some jobs have none. */
void workload_cut_to_requests(struct workload *workload);

/* Neighbours get colours that are far apart. */
uint32_t workload_color(size_t index);

static inline const char *workload_text(const struct workload *workload, uint32_t offset)
{
	return workload->text.items + offset;
}

#endif /* PERFVAR_SIM_MODEL_WORKLOAD_H */
