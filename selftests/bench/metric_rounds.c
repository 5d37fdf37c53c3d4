// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * metric_rounds PLUGIN PERIOD_US ROUNDS
 *
 * Prints the CPU microseconds of a round of ten metrics in the plugin, and of only sleeping
 * and reading their two files.
 */

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include "compat/scorep/abi.h"
#include "programs/scenario.h"

static const char *const paths[] = { "/proc/meminfo", "/proc/stat" };
static const char *const specs[] = {
	"a:/proc/meminfo+r=1;c=1",  "b:/proc/meminfo+r=2;c=1",	 "c:/proc/meminfo+r=4;c=1",
	"d:/proc/meminfo+r=16;c=1", "e:/proc/meminfo+key=Slab:", "f:/proc/stat+c=1;d",
	"g:/proc/stat+c=3;d",	    "h:/proc/stat+c=4;d",	 "i:/proc/stat+r=1;c=1",
	"j:/proc/stat+key=ctxt;d",
};

static uint64_t clock_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static double in_plugin(const struct scorep_plugin *plugin)
{
	struct scorep_sample *samples;
	uint64_t cpu_ns, rounds;
	int32_t id = -1;

	plugin->set_clock(clock_ns);
	plugin->initialise();
	for (size_t i = 0; i < ARRAY_SIZE(specs); i++) {
		struct scorep_metric *described = plugin->describe((char *)specs[i]);

		id = plugin->add(described->name);
		require(id >= 0);
		free(described->name);
		free(described);
	}

	cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
	usleep(number(1) * number(2));
	cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns;

	/* The plugin takes its first and its last sample outside the measured time. */
	rounds = plugin->collect(id, &samples) - 2;
	free(samples);
	plugin->finalise();
	return (double)cpu_ns / (double)rounds;
}

static double only_reading(void)
{
	int fds[ARRAY_SIZE(paths)];
	static char text[1 << 16];
	uint64_t cpu_ns;

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		fds[i] = open(paths[i], O_RDONLY);

	cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
	for (long round = 0; round < number(2); round++) {
		usleep(number(1));
		for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
			require(pread(fds[i], text, sizeof(text), 0) > 0);
	}
	return (double)(read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns) / (double)number(2);
}

int main(int argc, char **argv)
{
	void *library = argc == 4 ? dlopen(argv[1], RTLD_NOW) : NULL;
	struct scorep_plugin (*get_info)(void);
	struct scorep_plugin plugin;
	double ours;

	require(library != NULL);
	words = argv + 1;
	setenv("SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD", argv[2], true);
	get_info = dlsym(library, "SCOREP_MetricPlugin_fileparser_plugin_get_info");
	plugin = get_info();

	ours = in_plugin(&plugin);
	printf("%.2f %.2f\n", ours / 1e3, only_reading() / 1e3);
	return EXIT_SUCCESS;
}
