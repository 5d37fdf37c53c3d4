/* SPDX-License-Identifier: MIT */
/* Reads the node's energy without a system call, from a page that the module keeps up to date. */
#ifndef PERFVAR_RUNTIME_CORE_ENERGY_PAGE_H
#define PERFVAR_RUNTIME_CORE_ENERGY_PAGE_H

#include <stdbool.h>
#include <stdint.h>

#include <perfvar/energy.h>

/* The energy of all packages and their DRAM at one moment. */
struct perfvar_energy_sample {
	/* When the module read the energy, or zero if the page is not valid. */
	uint64_t time_ns;
	uint64_t uj;
	/* If two samples differ in this count, energy was missed between them. */
	uint64_t gaps;
};

/* Maps the page, and asks for an update every @period_us. Returns 0 or a negative errno. */
int perfvar_energy_page_map(const struct perfvar_energy_page **page, uint32_t period_us);
struct perfvar_energy_sample perfvar_energy_page_read(const struct perfvar_energy_page *page);

#endif /* PERFVAR_RUNTIME_CORE_ENERGY_PAGE_H */
