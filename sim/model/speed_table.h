/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The speeds that a job can run at, from a model of how its time and power follow frequency. */
#ifndef PERFVAR_SIM_MODEL_SPEED_TABLE_H
#define PERFVAR_SIM_MODEL_SPEED_TABLE_H

#include "base/array.h"
#include "base/error.h"
#include "governors/config.h"

#define MW_PER_W 1e3

/* A part of a program's run, as it would go at the top frequency. */
struct job_phase {
	/* Only the first grows as the frequency falls. */
	double compute_s, stall_s, idle_s;
	/* Of all its busy CPUs together. */
	double instructions, misses, nr_cpus;
};

/* free() its items. */
struct job_model {
	struct governor_states states;
	DECLARE_ARRAY(struct job_phase, phases);
	/* Of a socket at the top frequency, and how much of that no frequency saves. */
	double busy_w, static_w;
};

struct speed {
	/* Its time over that at the top frequency. */
	double stretch;
	/* What a socket draws above idle. */
	int64_t extra_mw;
};

/* The fastest first. Each draws less than the one before. */
struct speed_table {
	size_t count;
	struct speed speeds[GOVERNOR_MAX_STATES];
};

/* The dynamic power at @share of the top frequency, over that at the top. */
double job_model_dynamic_power(double share);

/* The share of the time at the top frequency that a lower one does not stretch. */
double job_model_memory_share(const struct job_model *model);

/*
 * One speed, and if it @may_slow one for each lower limit on the frequency. @governor may be
 * null; if its settings are impossible, this fails with -EINVAL.
 */
int speed_table_build(struct speed_table *table, const struct job_model *model,
		      const struct governor_config *governor, double idle_w, bool may_slow,
		      struct error *error);

#endif /* PERFVAR_SIM_MODEL_SPEED_TABLE_H */
