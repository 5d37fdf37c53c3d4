// SPDX-License-Identifier: MIT
/* The main program of perfvar-workload and its MPI twin. Its output ends as NPB's does. */

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <perfvar.h>

#include "../adapters/adapter.h"
#include "workload.h"

#define MAX_STEPS 100000000
#define TOTAL_ID 1
#define EXIT_USAGE 2

static const struct workload *const workloads[] = {
	&workload_stencil, &workload_cg,     &workload_triad,	&workload_chase,
	&workload_compute, &workload_phases, &workload_syscall,
};

void *workload_allocate(size_t count, size_t size)
{
	void *pages = mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	if (pages != MAP_FAILED)
		return pages;
	fprintf(stderr, "%s: out of memory; use a smaller -n\n", program_invocation_short_name);
	exit(EXIT_FAILURE);
}

static _Noreturn void show_help(FILE *out)
{
	fprintf(out, "usage: %s NAME [-n SIZE] [-s STEPS]\n\nEach checks its answer.\n\n",
		program_invocation_short_name);
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		fprintf(out, "  %-8s %s\n%11s(-n %zu -s %zu)\n", workloads[i]->name,
			workloads[i]->summary, "", workloads[i]->size, workloads[i]->steps);
	fprintf(out, "\nExample: perfvar run -- %s cg -n 512\n", program_invocation_short_name);
	exit(out == stdout ? EXIT_SUCCESS : EXIT_USAGE);
}

static size_t option_value(int option, size_t max)
{
	char *end;
	unsigned long long value = strtoull(optarg, &end, 10);

	if (!*end && value && value <= max)
		return value;
	fprintf(stderr, "%s: -%c takes a whole number from 1 to %zu\n",
		program_invocation_short_name, option, max);
	exit(EXIT_USAGE);
}

static struct workload choose(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : "";
	struct workload chosen = { 0 };
	int option;

	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		if (!strcmp(name, workloads[i]->name))
			chosen = *workloads[i];
	if (!chosen.name)
		show_help(!strcmp(name, "--help") || !strcmp(name, "-h") ? stdout : stderr);

	for (optind = 2; (option = getopt(argc, argv, "+n:s:")) != -1 || optind < argc;) {
		if (option == 'n')
			chosen.size = option_value(option, chosen.max_size);
		else if (option == 's')
			chosen.steps = option_value(option, MAX_STEPS);
		else
			show_help(stderr);
	}
	return chosen;
}

/* A data folder is written only on request, so that a plain run leaves nothing behind. */
static void open_data_folder(const tacvar_context_t *context, size_t steps)
{
	static char folder[PATH_MAX];
	bool is_configured;

	if (!getenv("TACVAR_TIMER") && !getenv("TACVAR_DATA_DIR") && !getenv("TACVAR_CONF"))
		return;

	is_configured = tacvar_adapter_configure(ranks_consumer, ranks_own);
	if (is_configured && !ranks_own && tacvar_adapter_start(context))
		snprintf(folder, sizeof(folder), "%s", tacvar_data_dir());
	ranks_share(folder, sizeof(folder));
	if (!is_configured || !*folder)
		return;

	tacvar_adapter_config.settings.data_dir = folder;
	if (ranks_own)
		tacvar_adapter_start(context);
	else
		tacvar_adapter_describe(TOTAL_ID, "one of its steps");
	tacvar_events_reserve(tacvar_adapter_config.is_per_step ? steps + 1 : 1);
}

static double take_steps(const struct workload *workload, const tacvar_context_t *context)
{
	int step_region = tacvar_adapter_region(context, "step");
	uint64_t start_ns = perfvar_now_ns();
	struct tacvar_interval total, step;

	tacvar_interval_begin(&total, tacvar_adapter_region(context, "total"));
	for (size_t index = 0; index < workload->steps; index++) {
		tacvar_interval_begin(&step, step_region);
		workload->step(index);
		tacvar_interval_stop(&step);
		if (tacvar_adapter_config.is_per_step)
			tacvar_interval_write(&step, TACVAR_REGION_STEP, NULL);
	}
	tacvar_interval_stop(&total);
	tacvar_interval_write(&total, TOTAL_ID, NULL);
	return (double)(perfvar_now_ns() - start_ns) / NS_PER_S;
}

int main(int argc, char **argv)
{
	struct workload workload = choose(argc, argv);
	tacvar_context_t context = { .suite = "perfvar", .benchmark = workload.name, .klass = "X" };
	double seconds;
	bool is_right;

	ranks_begin();
	context.rank = ranks_own;
	open_data_folder(&context, workload.steps);
	workload.prepare(workload.size);
	ranks_sum(0);

	seconds = take_steps(&workload, &context);
	is_right = ranks_sum(!workload.check(workload.steps)) == 0;
	if (!ranks_own)
		printf("Time in seconds = %.6f\nTotal processes = %d\nVerification    = %s\n",
		       seconds, ranks_count, is_right ? "SUCCESSFUL" : "UNSUCCESSFUL");
	ranks_end();
	return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
