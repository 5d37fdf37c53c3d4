// SPDX-License-Identifier: GPL-2.0-or-later
/* Knows the environment variables and the program names of each launcher. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "base/text.h"
#include "platform/launcher.h"

/*
 * The first match wins. Under an mpirun inside a Slurm allocation, Slurm's variables describe
 * mpirun's daemons and not the ranks, so Slurm comes after MPI.
 */
static const struct launcher {
	const char *name;
	const char *rank;
	const char *size;
	/* If this is not null, it names a variable that must be set too. */
	const char *proof;
} launchers[] = {
	{ "ompi", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", NULL },
	{ "pmi", "PMI_RANK", "PMI_SIZE", NULL },
	/* A batch script has a rank, but no step. */
	{ "slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_ID" },
	{ "pmix", "PMIX_RANK", NULL, "PMIX_NAMESPACE" },
};

static bool read_number(const char *variable, uint64_t *value)
{
	const char *text = variable ? getenv(variable) : NULL;

	return text && !text_to_u64(text, value) && *value <= INT32_MAX;
}

static void name_job(struct launched_job *job, const struct launcher *launcher)
{
	const char *own_id = getenv("PMIX_NAMESPACE") ?: getenv("OMPI_MCA_ess_base_jobid");
	const char *slurm_job = getenv("SLURM_JOB_ID"), *slurm_step = getenv("SLURM_STEP_ID");

	/* Under mpirun only the ranks on other nodes are inside a Slurm step. */
	if (own_id)
		snprintf(job->id, sizeof(job->id), "%s-%s", launcher->name, own_id);
	else if (slurm_job && slurm_step)
		snprintf(job->id, sizeof(job->id), "slurm-%s.%s", slurm_job, slurm_step);
	else
		snprintf(job->id, sizeof(job->id), "%s", launcher->name);

	for (char *c = job->id; *c; c++)
		if (!isalnum((unsigned char)*c) && *c != '.')
			*c = '-';
}

bool launcher_find_job(struct launched_job *job)
{
	for (size_t i = 0; i < ARRAY_SIZE(launchers); i++) {
		const struct launcher *launcher = &launchers[i];

		if (!read_number(launcher->rank, &job->rank) ||
		    (launcher->proof && !getenv(launcher->proof)))
			continue;
		if (!read_number(launcher->size, &job->size))
			job->size = 0;
		name_job(job, launcher);
		return job->size != 1;
	}
	return false;
}

bool launcher_is_program(const char *path)
{
	static const char *const programs[] = { "mpirun", "mpiexec", "orterun", "prterun",
						"srun",	  "aprun",   "jsrun",	"ibrun" };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		const char *rest = text_after(basename(path), programs[i]);

		if (rest && (!*rest || *rest == '.'))
			return true;
	}
	return false;
}
