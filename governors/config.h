/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* All that chooses a policy's behaviour, as KEY=VALUE. */
#ifndef PERFVAR_GOVERNORS_CONFIG_H
#define PERFVAR_GOVERNORS_CONFIG_H

#include "governor.h"

#define GOVERNOR_EVENT_NAME_SIZE 24

struct governor_config {
	const struct governor_policy *policy;
	uint64_t interval_ms;
	/* "auto", or a name of governor_miss_event(). */
	char miss_event[GOVERNOR_EVENT_NAME_SIZE];
	struct governor_settings settings;
};

enum governor_vendor {
	GOVERNOR_INTEL,
	GOVERNOR_AMD_ZEN,
	GOVERNOR_OTHER_VENDOR,
};

/* As in struct perf_event_attr. */
struct governor_event {
	const char *name;
	uint32_t type;
	uint64_t config;
};

void governor_default_config(struct governor_config *config);

/*
 * Sets "policy", "interval_ms", "miss_event", or a tunable of the present policy. Returns
 * null, or why it is refused.
 */
const char *governor_configure(struct governor_config *config, const char *key, const char *value);

/* The event that counts last-level misses. Its name may point into @config. */
struct governor_event governor_miss_event(const struct governor_config *config,
					  enum governor_vendor vendor);

#endif /* PERFVAR_GOVERNORS_CONFIG_H */
