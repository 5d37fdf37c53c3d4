/* SPDX-License-Identifier: MIT */
#ifndef PERFVAR_RUNTIME_METRICS_PRESETS_H
#define PERFVAR_RUNTIME_METRICS_PRESETS_H

#define METRIC_PRESET_NAMES "cpufreq, temperatures, memory and network"

struct metric_preset {
	const char *name;
	/* Up to a null. The second list is for machines that have none of the first's files. */
	const char *const *specs, *const *fallback;
	const char *why_absent;
};

/* Null if there is none of that name. */
const struct metric_preset *metric_find_preset(const char *name);

#endif /* PERFVAR_RUNTIME_METRICS_PRESETS_H */
