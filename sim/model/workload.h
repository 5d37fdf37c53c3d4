/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs to simulate, from scorsa's JSON, SWF or the output of sacct. */
#ifndef PERFVAR_SIM_MODEL_WORKLOAD_H
#define PERFVAR_SIM_MODEL_WORKLOAD_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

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

struct drop_reason {
	const char *key, *text;
};

extern const struct drop_reason workload_drop_reasons[NR_DROPS];
extern const char *const job_scale_names[JOB_NR_SCALES];

enum workload_cleaning {
	/* As published comparisons of schedulers do. */
	WORKLOAD_CLEAN,
	/* Every job that ran stays as it is, and time starts with the first. */
	WORKLOAD_KEEP,
};

/* Call workload_free() also after a failure. */
int workload_read(struct workload *workload, const char *path, enum workload_cleaning cleaning,
		  struct error *error);
void workload_free(struct workload *workload);

/* As scorsa's JSON, in one line. */
void workload_write_json(const struct workload *workload, FILE *out);

/* Neighbours get colours that are far apart. */
uint32_t workload_color(size_t index);

static inline const char *workload_text(const struct workload *workload, uint32_t offset)
{
	return workload->text.items + offset;
}

#endif /* PERFVAR_SIM_MODEL_WORKLOAD_H */
