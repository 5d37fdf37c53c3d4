/* SPDX-License-Identifier: MIT */
/* What the adapters for NPB and lmbench share: the settings, and the timing of an interval. */
#ifndef PERFVAR_ADAPTERS_ADAPTER_H
#define PERFVAR_ADAPTERS_ADAPTER_H

#include "compat/tacvar/internal.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): @parameters is a list. */
/* Defines a wrapper for the linker's --wrap. The original is weak, as a program may lack it. */
#define WRAP(type, name, parameters)                         \
	type __real_##name parameters __attribute__((weak)); \
	type __wrap_##name parameters;                       \
	type __wrap_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

struct tacvar_interval {
	/* The region for "perfvar run", or a negative number to hide the interval from it. */
	int region;
	struct tacvar_moment {
		int cpu;
		uint64_t raw;
		uint64_t counts[TACVAR_MAX_COUNTERS];
	} begin, end;
};

extern struct tacvar_config tacvar_adapter_config;

/*
 * These read the settings and open the data folder. Both return false, after a message, if nothing
 * can be recorded there.
 */
bool tacvar_adapter_configure(const char *consumer, bool is_quiet);
bool tacvar_adapter_start(const tacvar_context_t *context);

/* Writes region_info.csv. @step_description is null if there are no steps. */
void tacvar_adapter_describe(int total_id, const char *step_description);

/* Returns a region for "perfvar run", with the name that a data folder's report would show. */
int tacvar_adapter_region(const tacvar_context_t *context, const char *name);

void tacvar_interval_begin(struct tacvar_interval *interval, int region);
void tacvar_interval_stop(struct tacvar_interval *interval);
void tacvar_interval_write(const struct tacvar_interval *interval, int region_id,
			   const char *source);

#endif /* PERFVAR_ADAPTERS_ADAPTER_H */
