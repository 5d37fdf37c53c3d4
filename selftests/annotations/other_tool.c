// SPDX-License-Identifier: GPL-2.0-or-later
/* A user's own tool for Kokkos, NVTX and LIKWID, which prints the calls that reach it. */

#include <stdint.h>
#include <stdio.h>

void kokkosp_begin_parallel_for(const char *label, uint32_t device, uint64_t *kernel)
{
	printf("other tool: %s\n", label);
}

/* This call goes through the loader, which prefers a preloaded library's function. */
void kokkosp_begin_parallel_reduce(const char *label, uint32_t device, uint64_t *kernel)
{
	kokkosp_begin_parallel_for(label, device, kernel);
}

int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id))
{
	puts("other tool: NVTX");
	return 1;
}

int likwid_markerStartRegion(const char *name)
{
	printf("other tool: start %s\n", name);
	return 0;
}

int likwid_markerStopRegion(const char *name)
{
	printf("other tool: stop %s\n", name);
	return 0;
}
