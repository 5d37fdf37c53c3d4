/* SPDX-License-Identifier: MIT */
/* What the adapters share: settings chosen at the start, and the timing of one interval. */
#ifndef PERFVAR_ADAPTERS_ADAPTER_H
#define PERFVAR_ADAPTERS_ADAPTER_H

#include "compat/tacvar/internal.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): @parameters is a list. */
/* A program has only some of the functions, so the originals are weak. */
#define WRAP(type, name, parameters)                         \
	type __real_##name parameters __attribute__((weak)); \
	type __wrap_##name parameters;                       \
	type __wrap_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

struct tacvar_interval {
	/* For "perfvar run"; negative to leave it out of that. */
	int region;
	struct tacvar_moment {
		int cpu;
		uint64_t raw;
		uint64_t counts[TACVAR_MAX_COUNTERS];
	} begin, end;
};

extern struct tacvar_config tacvar_adapter_config;

/* Both return false, after a message, if nothing can be recorded in a data folder. */
bool tacvar_adapter_configure(const char *consumer, bool is_quiet);
bool tacvar_adapter_start(const tacvar_context_t *context);

/* Writes region_info.csv. @step_description is null if there are no steps. */
void tacvar_adapter_describe(int total_id, const char *step_description);

/* The region of "perfvar run" that the report of a data folder would name so. */
int tacvar_adapter_region(const tacvar_context_t *context, const char *name);

void tacvar_interval_begin(struct tacvar_interval *interval, int region);
void tacvar_interval_stop(struct tacvar_interval *interval);
void tacvar_interval_write(const struct tacvar_interval *interval, int region_id,
			   const char *source);

#endif /* PERFVAR_ADAPTERS_ADAPTER_H */
