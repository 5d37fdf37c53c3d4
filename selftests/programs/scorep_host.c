// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * scorep_host PLUGIN COMMAND TOKEN...
 *
 * Calls a metric plugin as Score-P does, while COMMAND runs in a shell. Prints each metric as
 * a line of JSON, with times in microseconds. With NO_SYNCHRONISE set, it acts like version 1.
 */

#include <dlfcn.h>
#include <inttypes.h>
#include <locale.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compat/scorep/abi.h"
#include "scenario.h"

#define MAX_METRICS 2048

static struct scorep_metric metrics[MAX_METRICS];
static int32_t ids[MAX_METRICS];
static size_t nr_metrics;

static uint64_t clock_us(void)
{
	return read_clock(CLOCK_MONOTONIC) / NS_PER_US;
}

static void describe(const struct scorep_plugin *plugin, const char *token)
{
	char *copy = strdup(token);
	struct scorep_metric *described = plugin->describe(copy);

	require(described != NULL);
	for (const struct scorep_metric *metric = described; metric->name; metric++)
		metrics[nr_metrics++] = *metric;
	free(described);
	free(copy);
}

static void print_value(enum scorep_type type, uint64_t bits)
{
	double real;

	memcpy(&real, &bits, sizeof(real));
	if (type == SCOREP_DOUBLE)
		printf("%.17g", real);
	else if (type == SCOREP_INT64)
		printf("%" PRId64, (int64_t)bits);
	else
		printf("%" PRIu64, bits);
}

static void print_metric(const struct scorep_plugin *plugin, size_t index, uint64_t start_us)
{
	const struct scorep_metric *metric = &metrics[index];
	struct scorep_sample *samples = NULL;
	uint64_t count = ids[index] < 0 ? 0 : plugin->collect(ids[index], &samples);

	printf("{\"name\":\"%s\",\"unit\":\"%s\",\"mode\":%d,\"type\":%d,\"added\":%s,\"times\":[",
	       metric->name, metric->unit, metric->mode, metric->type,
	       ids[index] < 0 ? "false" : "true");
	for (uint64_t i = 0; i < count; i++)
		printf("%s%" PRId64, i ? "," : "", (int64_t)(samples[i].time - start_us));
	printf("],\"values\":[");
	for (uint64_t i = 0; i < count; i++) {
		fputs(i ? "," : "", stdout);
		print_value(metric->type, samples[i].bits);
	}
	puts("]}");
	free(samples);
}

/* A forked child ends the measurement too, as one that calls exit() does. */
static void run_command(const struct scorep_plugin *plugin, const char *command)
{
	int status;

	if (!fork()) {
		plugin->synchronise(true, SCOREP_END);
		plugin->finalise();
		execl("/bin/sh", "sh", "-c", command, NULL);
		abort();
	}
	require(wait(&status) > 0 && !status);
}

int main(int argc, char **argv)
{
	void *library = argc > 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
	bool synchronises = !getenv("NO_SYNCHRONISE");
	struct scorep_plugin (*get_info)(void);
	struct scorep_plugin plugin;
	uint64_t start_us;

	require(library != NULL);
	get_info = dlsym(library, "SCOREP_MetricPlugin_fileparser_plugin_get_info");
	plugin = get_info();
	require(plugin.interface == 1 && plugin.scope == 2 && plugin.collection == 3);

	setlocale(LC_ALL, "");
	plugin.set_clock(clock_us);
	require(!plugin.initialise());
	for (int i = 3; i < argc; i++)
		describe(&plugin, argv[i]);
	for (size_t i = 0; i < nr_metrics; i++)
		ids[i] = plugin.add(metrics[i].name);

	start_us = clock_us();
	if (synchronises)
		plugin.synchronise(true, SCOREP_BEGIN);
	run_command(&plugin, argv[2]);
	if (synchronises)
		plugin.synchronise(true, SCOREP_END);

	setlocale(LC_ALL, "C");
	for (size_t i = nr_metrics; i--;)
		print_metric(&plugin, i, start_us);
	plugin.finalise();
	for (size_t i = 0; i < nr_metrics; i++)
		free(metrics[i].name);
	return dlclose(library);
}
