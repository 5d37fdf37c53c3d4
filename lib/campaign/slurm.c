// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Submits a campaign's remaining cells to Slurm as job arrays. Each task has a node to itself, and
 * runs perfvar campaign run --cell for one cell.
 */

#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/program.h"
#include "campaign/run.h"

/* By default Slurm refuses an index above 1000, so a larger campaign takes several arrays. */
#define MAX_TASKS 1000

/* Submits the tasks in @array_option, whose indices count from cell number @first. */
static int submit_array(const struct campaign *campaign, const char *array_option, size_t first,
			char *const *extra, FILE *out, struct error *error)
{
	const char *const own[] = { "sbatch",	   "--job-name=perfvar", "--nodes=1",
				    "--exclusive", "--export=ALL",	 "--output=slurm/%A_%a.out",
				    array_option };
	char script[256], reply[sizeof(error->text)];
	size_t nr_extra = 0;
	const char **argv;
	int err;

	while (extra[nr_extra])
		nr_extra++;
	argv = calloc(ARRAY_SIZE(own) + nr_extra + 1, sizeof(*argv));
	if (!argv)
		return error_no_memory(error);

	memcpy(mempcpy(argv, own, sizeof(own)), extra, nr_extra * sizeof(*argv));
	snprintf(script, sizeof(script),
		 "#!/bin/sh\nexec \"$PERFVAR_PROGRAM\" campaign run "
		 "--cell $((%zu + SLURM_ARRAY_TASK_ID)) \"$PERFVAR_CAMPAIGN\"\n",
		 first);
	err = program_filter(argv, campaign->folder, script, reply, sizeof(reply), error);
	if (!err)
		fprintf(out, "%s\n", reply);
	free(argv);
	return err;
}

int campaign_submit(const struct campaign *campaign, const struct cells *cells,
		    char *const *sbatch_options, FILE *out, struct error *error)
{
	/* Each index has up to three digits and a comma. */
	char path[PATH_MAX], option[sizeof("--array=") + 4 * MAX_TASKS];
	bool is_any_left = false;
	int err = 0;

	/* The paths travel in the environment, so that the script need not quote them. */
	setenv("PERFVAR_PROGRAM", realpath("/proc/self/exe", path) ?: "perfvar", true);
	setenv("PERFVAR_CAMPAIGN", campaign->folder, true);
	snprintf(path, sizeof(path), "%s/slurm", campaign->folder);
	file_make_folders(path);

	for (size_t first = 0; !err && first < cells->list.count; first += MAX_TASKS) {
		char *start = stpcpy(option, "--array="), *end = start;

		for (size_t i = 0; i < MAX_TASKS && first + i < cells->list.count; i++)
			if (cell_read_outcome(campaign, &cells->list.items[first + i], error) ==
			    CELL_MISSING)
				end += sprintf(end, "%s%zu", end > start ? "," : "", i);
		is_any_left |= end > start;
		if (end > start)
			err = submit_array(campaign, option, first, sbatch_options, out, error);
	}
	if (!is_any_left)
		fputs("Every cell has run.\n", out);
	return err;
}
