/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the readers of workloads share. */
#ifndef PERFVAR_SIM_FORMATS_WORKLOAD_READERS_H
#define PERFVAR_SIM_FORMATS_WORKLOAD_READERS_H

#include "base/input.h"
#include "sim/model/workload.h"

/* A job as a file has it. A trace's numbers are negative where it does not know them. */
struct job_record {
	const char *id, *profile;
	double submit_s, run_s, requested_s;
	double tasks, memory_mib;
};

/* Returns the new job, or null after a failure, with its code in @err. */
struct job *workload_add(struct workload *workload, const struct input *input,
			 const struct job_record *record, int *err, struct error *error);

/* Returns 1 if the job ran and is added. Otherwise it is counted as dropped. */
int workload_add_if_ran(struct workload *workload, const struct input *input,
			const struct job_record *record, struct error *error);

int workload_read_json(struct workload *workload, struct input *input, struct error *error);
int workload_read_swf(struct workload *workload, struct input *input, struct error *error);
int workload_read_sacct(struct workload *workload, struct input *input, struct error *error);

#endif /* PERFVAR_SIM_FORMATS_WORKLOAD_READERS_H */
