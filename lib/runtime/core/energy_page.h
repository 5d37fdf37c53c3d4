/* SPDX-License-Identifier: MIT */
/* The module's energy page. */
#ifndef PERFVAR_RUNTIME_CORE_ENERGY_PAGE_H
#define PERFVAR_RUNTIME_CORE_ENERGY_PAGE_H

#include <stdbool.h>
#include <stdint.h>

#include <perfvar/energy.h>

/* Packages plus DRAM. */
struct perfvar_energy_sample {
	/* Zero if the page is not valid. */
	uint64_t time_ns;
	uint64_t uj;
	uint64_t gaps;
};

int perfvar_energy_page_map(const struct perfvar_energy_page **page, uint32_t period_us);
struct perfvar_energy_sample perfvar_energy_page_read(const struct perfvar_energy_page *page);

#endif /* PERFVAR_RUNTIME_CORE_ENERGY_PAGE_H */
