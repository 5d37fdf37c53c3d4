// SPDX-License-Identifier: MIT
/* The rules and wrappers for NPB's MPI kernels. Rank 0 shares its data folder with the others. */

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "npb_rules.h"

extern int __timing_MOD_timeron __attribute__((weak));
extern int timeron __attribute__((weak));

static const struct npb_rule rules[] = {
	NPB_COMMON_RULES,
	{ "mg", "a V-cycle and its residual", 1, NPB_START(5), NPB_START(7), .follows_on = true,
	  .within_run = NPB_START(8), .flag = &__mg_data_MOD_timeron },
	{ "cg", "an inverse power iteration", 1, NPB_START(2), .follows_on = true,
	  .flag = &__timing_MOD_timeron },
	{ "is", "a ranking of the keys", 0, NPB_START(1), NPB_STOP(1), .nr_ends = 3,
	  .flag = &timeron },
	{ "ep", "a batch of random pairs", 1, NPB_RANDOM_BATCH, NPB_ALLREDUCE_CALLED,
	  .follows_on = true },
	{ "dt", "the rank's node of the graph", 0, NPB_SOURCE_SOUGHT, .ends = NPB_SINK_SOUGHT },
	{ 0 },
};

const struct npb_suite tacvar_npb_suite = { "npb-mpi", rules };

static bool is_dt;
static int rank;

static void start(void)
{
	static char folder[PATH_MAX];
	const struct npb_rule *rule;

	PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
	tacvar_npb_prepare(rank);
	if (!rank) {
		tacvar_npb_open();
		snprintf(folder, sizeof(folder), "%s", tacvar_data_dir());
	}

	PMPI_Bcast(folder, sizeof(folder), MPI_CHAR, 0, MPI_COMM_WORLD);
	if (rank && *folder) {
		tacvar_adapter_config.settings.data_dir = folder;
		tacvar_npb_open();
	}
	rule = tacvar_npb_rule();
	is_dt = rule && rule->begins == NPB_SOURCE_SOUGHT;
}

WRAP(int, MPI_Init, (int *argc, char ***argv))
{
	int result = __real_MPI_Init(argc, argv);

	start();
	return result;
}

WRAP(void, mpi_init_, (int *result))
{
	__real_mpi_init_(result);
	start();
}

WRAP(void, mpi_init_f08_, (int *result))
{
	__real_mpi_init_f08_(result);
	start();
}

WRAP(void, vranlc_, (const int *count, double *seed, const double *multiplier, double *numbers))
{
	if (*count > 0)
		tacvar_npb_see(NPB_RANDOM_BATCH);
	__real_vranlc_(count, seed, multiplier, numbers);
}

WRAP(void, mpi_allreduce_,
     (void *in, void *out, int *count, int *type, int *operation, int *group, int *result))
{
	tacvar_npb_see(NPB_ALLREDUCE_CALLED);
	__real_mpi_allreduce_(in, out, count, type, operation, group, result);
}

WRAP(void, mpi_allreduce_f08_,
     (void *in, void *out, int *count, int *type, int *operation, int *group, int *result))
{
	tacvar_npb_see(NPB_ALLREDUCE_CALLED);
	__real_mpi_allreduce_f08_(in, out, count, type, operation, group, result);
}

/*
 * DT times only its first rank. But every rank that has a node of the graph starts by asking
 * whether that node is a source, and has nothing to do after the node's work. Only the first rank
 * goes on to look for sinks.
 */
WRAP(char *, strstr, (const char *text, const char *part))
{
	if (is_dt && !strcmp(part, "Source")) {
		tacvar_npb_begin_total();
		tacvar_npb_see(NPB_SOURCE_SOUGHT);
	}
	if (is_dt && !rank && !strcmp(part, "Sink"))
		tacvar_npb_see(NPB_SINK_SOUGHT);
	return __real_strstr(text, part);
}

WRAP(int, MPI_Finalize, (void))
{
	tacvar_npb_end_total();
	return __real_MPI_Finalize();
}
