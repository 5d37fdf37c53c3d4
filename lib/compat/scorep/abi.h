/* SPDX-License-Identifier: MIT */
/* What Score-P expects of a metric plugin, in version 1 of the interface, from Score-P 2.0. */
#ifndef PERFVAR_COMPAT_SCOREP_ABI_H
#define PERFVAR_COMPAT_SCOREP_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCOREP_INTERFACE 1
#define SCOREP_ONCE_PER_HOST 2
#define SCOREP_COLLECT_AT_END 3
#define SCOREP_DECIMAL 1

enum scorep_mode {
	SCOREP_ABSOLUTE_POINT = 4,
	SCOREP_ABSOLUTE_LAST = 5,
};

enum scorep_type {
	SCOREP_INT64,
	SCOREP_UINT64,
	SCOREP_DOUBLE,
};

enum scorep_moment {
	SCOREP_BEGIN,
	SCOREP_BEGIN_UNDER_MPI,
	SCOREP_END,
};

/* Score-P frees an array of these and each name, but no other string. A null name ends it. */
struct scorep_metric {
	char *name;
	const char *description;
	enum scorep_mode mode;
	enum scorep_type type;
	uint32_t base;
	int64_t exponent;
	const char *unit;
};

struct scorep_sample {
	/* The time in ticks of Score-P's clock. Score-P drops a sample that goes back in time. */
	uint64_t time;
	uint64_t bits;
};

struct scorep_plugin {
	uint32_t interface;
	uint32_t scope;
	uint32_t collection;
	uint64_t least_ticks_between_reads;
	int32_t (*initialise)(void);
	/* Score-P calls this even after a failure, and then unloads the library at once. */
	void (*finalise)(void);
	/* This must not return null, which ends the program, nor disturb Score-P's strtok(). */
	struct scorep_metric *(*describe)(char *token);
	/* Returns the metric's id, or a negative number on failure. */
	int32_t (*add)(char *name);
	void *synchronous_reads[2];
	void (*set_clock)(uint64_t (*clock)(void));
	/* Returns the number of samples. Score-P frees the array. */
	uint64_t (*collect)(int32_t id, struct scorep_sample **samples);
	void (*synchronise)(bool is_responsible, enum scorep_moment moment);
	uint64_t reserved[92];
};

_Static_assert(sizeof(struct scorep_metric) == 48 && offsetof(struct scorep_metric, unit) == 40,
	       "a metric's layout");
_Static_assert(sizeof(struct scorep_plugin) == 832 &&
		       offsetof(struct scorep_plugin, set_clock) == 72,
	       "a plugin's layout");

/* Score-P derives the name of this entry point from the name of the library. */
__attribute__((visibility("default"))) struct scorep_plugin
SCOREP_MetricPlugin_fileparser_plugin_get_info(void);

#endif /* PERFVAR_COMPAT_SCOREP_ABI_H */
