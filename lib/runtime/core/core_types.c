// SPDX-License-Identifier: MIT
/* Finds the core PMUs in sysfs, and splits events and joins readings across them. */

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "core_types.h"
#include "process_safety.h"

static pthread_once_t types_once = PTHREAD_ONCE_INIT;
static uint32_t pmu_types[PERFVAR_MAX_CORE_TYPES];
static size_t nr_types;

static bool read_pmu_file(const char *pmu, const char *file, char *text, size_t size)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PERFVAR_PMU_DIR "/%s/%s", pmu, file);
	perfvar_read_text(path, text, size);
	return *text;
}

/* Only a core PMU that may be limited to some of the CPUs has a file named "cpus". */
static void find_types(void)
{
	DIR *pmus = opendir(PERFVAR_PMU_DIR);
	const struct dirent *pmu;
	char text[16];

	if (!pmus)
		return;
	while (nr_types < PERFVAR_MAX_CORE_TYPES && (pmu = readdir(pmus)))
		if (read_pmu_file(pmu->d_name, "cpus", text, sizeof(text)) &&
		    read_pmu_file(pmu->d_name, "type", text, sizeof(text)))
			pmu_types[nr_types++] = strtoul(text, NULL, 10);
	closedir(pmus);
}

bool perfvar_cores_differ(void)
{
	pthread_once(&types_once, find_types);
	return nr_types > 1;
}

size_t perfvar_event_split(const struct perfvar_event *event,
			   int (*probe)(const struct perfvar_event *part),
			   struct perfvar_event parts[PERFVAR_MAX_CORE_TYPES])
{
	bool is_split = event->type != PERF_TYPE_SOFTWARE && perfvar_cores_differ();
	size_t count = 0;

	for (size_t i = 0; is_split && i < nr_types; i++) {
		parts[count] = *event;
		/* A raw event names its PMU as its type, and a generic one in config's top half. */
		if (event->type == PERF_TYPE_RAW)
			parts[count].type = pmu_types[i];
		else
			parts[count].config |= (uint64_t)pmu_types[i] << 32;
		count += !probe(&parts[count]);
	}
	if (!count)
		parts[count++] = *event;
	return count;
}

/*
 * Each part is enabled all the time, but runs only on its own cores. The parts are opened and read
 * one after another, so their times never add up exactly and have to be clamped.
 */
struct perfvar_reading perfvar_reading_join(const struct perfvar_reading *parts, size_t count)
{
	struct perfvar_reading whole = parts[0];

	for (size_t i = 1; i < count; i++) {
		whole.value += parts[i].value;
		whole.running_ns += parts[i].running_ns;
		if (parts[i].enabled_ns < whole.enabled_ns)
			whole.enabled_ns = parts[i].enabled_ns;
	}
	if (whole.running_ns > whole.enabled_ns)
		whole.running_ns = whole.enabled_ns;
	return whole;
}
