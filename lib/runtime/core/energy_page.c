// SPDX-License-Identifier: MIT
/* Adds up the domains of the module's energy page, under its sequence count. */

#include "device.h"
#include "energy_page.h"

int perfvar_energy_page_map(const struct perfvar_energy_page **page, uint32_t period_us)
{
	struct perfvar_refresh_request request = { .size = sizeof(request),
						   .period_us = period_us };

	return perfvar_device_open_and_map(PERFVAR_MMAP_ENERGY_PAGE, PERFVAR_IOC_WATCH_ENERGY,
					   &request, (const void **)page);
}

static struct perfvar_energy_sample add_domains(const struct perfvar_energy_page *page)
{
	struct perfvar_energy_sample sample = { .time_ns = PERFVAR_LOAD(page->time_ns) };
	const char *next = (const char *)page + page->size;

	for (uint32_t i = 0; i < page->nr_domains; i++, next += page->domain_size) {
		const struct perfvar_energy_domain *domain = (const void *)next;

		if (domain->kind == PERFVAR_ENERGY_PACKAGE || domain->kind == PERFVAR_ENERGY_DRAM) {
			sample.uj += PERFVAR_LOAD(domain->energy_uj);
			sample.gaps += PERFVAR_LOAD(domain->gaps);
		}
	}
	if (!(PERFVAR_LOAD(page->flags) & PERFVAR_ENERGY_VALID))
		sample.time_ns = 0;
	return sample;
}

struct perfvar_energy_sample perfvar_energy_page_read(const struct perfvar_energy_page *page)
{
	struct perfvar_energy_sample sample;
	uint32_t sequence;

	do {
		sequence = PERFVAR_ACQUIRE(page->sequence);
		sample = add_domains(page);
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (PERFVAR_LOAD(page->sequence) != (sequence & ~1U));
	return sample;
}
