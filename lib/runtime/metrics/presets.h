/* SPDX-License-Identifier: MIT */
/* A preset is a short name, such as "memory", for a list of metric specifications. */
#ifndef PERFVAR_RUNTIME_METRICS_PRESETS_H
#define PERFVAR_RUNTIME_METRICS_PRESETS_H

#define METRIC_PRESET_NAMES "cpufreq, temperatures, memory and network"

struct metric_preset {
	const char *name;
	/* Both lists end with null. The second is for machines that lack the first one's files. */
	const char *const *specs, *const *fallback;
	const char *why_absent;
};

/* Returns the preset called @name, or null. */
const struct metric_preset *metric_find_preset(const char *name);

#endif /* PERFVAR_RUNTIME_METRICS_PRESETS_H */
