// SPDX-License-Identifier: GPL-2.0-or-later
/* Times the page faults of a small anonymous mapping. */

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <perfvar.h>

#include "platform/fault_cost.h"
#include "runtime/core/mapping.h"

#define NR_PAGES 128UL
/* The fastest round counts, since a disturbance can only add time. */
#define NR_ROUNDS 3

uint64_t fault_cost_measure_ns(void)
{
	size_t bytes = NR_PAGES * getpagesize();
	uint64_t least_ns = UINT64_MAX;
	void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return 0;

	madvise(pages, bytes, MADV_NOHUGEPAGE);
	for (int round = 0; round < NR_ROUNDS; round++) {
		uint64_t start_ns = perfvar_now_ns(), length_ns;

		perfvar_touch(pages, bytes);
		madvise(pages, bytes, MADV_DONTNEED);
		length_ns = perfvar_now_ns() - start_ns;
		least_ns = MIN(least_ns, length_ns);
	}
	munmap(pages, bytes);
	return least_ns / NR_PAGES;
}
