// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints the nanoseconds of one begin and end through an annotation interface. It calls Kokkos's
 * callbacks as Kokkos does, and so leaves out what Kokkos itself spends on having a tool.
 */

#include <dlfcn.h>

#include "annotations/nvtx_client.h"
#include "programs/scenario.h"

#define CALLS 1000000

/* The first call sets up the thread's ring, and is not timed. */
#define TIME(call)                                                                           \
	do {                                                                                 \
		uint64_t start = 0;                                                          \
		for (int i = -1; i < CALLS; i++) {                                           \
			if (!i)                                                              \
				start = read_clock(CLOCK_MONOTONIC_RAW);                     \
			call;                                                                \
		}                                                                            \
		printf("%.2f\n", (double)(read_clock(CLOCK_MONOTONIC_RAW) - start) / CALLS); \
	} while (0)

static void *find(const char *name)
{
	void *function = dlsym(RTLD_DEFAULT, name);

	require(!!function);
	return function;
}

/* Each scenario takes the mark's NAME as its first word. */
static void kokkos(void)
{
	void (*begin)(const char *label, uint32_t device,
		      uint64_t *kernel) = find("kokkosp_begin_parallel_for");
	void (*end)(uint64_t kernel) = find("kokkosp_end_parallel_for");
	uint64_t kernel;

	TIME((begin(words[0], 0, &kernel), end(kernel)));
}

static void nvtx_push(void)
{
	nvtx_load_tool();
	TIME((nvtx.push_narrow(words[0]), nvtx.pop()));
}

static void nvtx_start(void)
{
	nvtx_load_tool();
	TIME(nvtx.end(nvtx.start_narrow(words[0])));
}

static void time_pair(const char *library, const char *begin_name, const char *end_name)
{
	int (*begin)(const char *name), (*end)(const char *name);

	require(!!dlopen(library, RTLD_NOW | RTLD_GLOBAL));
	begin = find(begin_name);
	end = find(end_name);
	TIME((begin(words[0]), end(words[0])));
}

static void likwid(void)
{
	time_pair("liblikwid.so", "likwid_markerStartRegion", "likwid_markerStopRegion");
}

static void papi(void)
{
	time_pair("libpapi.so", "PAPI_hl_region_begin", "PAPI_hl_region_end");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "kokkos", kokkos }, { "nvtx-push", nvtx_push }, { "nvtx-start", nvtx_start },
		{ "likwid", likwid }, { "papi", papi },
	};

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
