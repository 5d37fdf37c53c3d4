// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Link this into a test that counts software events through PAPI. PAPI counts nothing at all on a
 * processor that is newer than its libpfm, because it finds no default PMU there. On such a
 * processor, this offers libpfm's table of perf's own events as the default.
 */

#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <stdbool.h>
#include <string.h>

static pfm_err_t real_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t *info)
{
	/* RTLD_NEXT would not find a libpfm that came in through dlopen(). */
	void *libpfm = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD);
	typeof(&pfm_get_pmu_info) real = dlsym(libpfm, "pfm_get_pmu_info");

	dlclose(libpfm);
	return real(pmu, info);
}

/* PAPI does not take the PMU that all Intel processors share as a default. */
static bool is_processor_known(void)
{
	for (pfm_pmu_t pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
		pfm_pmu_info_t info = { 0 };

		if (real_pmu_info(pmu, &info) == PFM_SUCCESS && info.is_present &&
		    info.type == PFM_PMU_TYPE_CORE && strcmp(info.name, "ix86arch") != 0)
			return true;
	}
	return false;
}

__attribute__((visibility("default"))) pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu,
								  pfm_pmu_info_t *output)
{
	pfm_err_t result = real_pmu_info(pmu, output);

	if (result == PFM_SUCCESS && pmu == PFM_PMU_PERF_EVENT && !is_processor_known()) {
		output->type = PFM_PMU_TYPE_CORE;
		output->num_cntrs = 8;
	}
	return result;
}
