/* SPDX-License-Identifier: MIT */
/* What Score-P expects of a metric plugin: interface 1, which 2.0 brought. */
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

/* Score-P frees the array and each name, but not the other strings. A null name ends it. */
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
	/* In ticks of Score-P's clock. It drops a sample that goes back in time. */
	uint64_t time;
	uint64_t bits;
};

struct scorep_plugin {
	uint32_t interface;
	uint32_t scope;
	uint32_t collection;
	uint64_t least_ticks_between_reads;
	int32_t (*initialise)(void);
	/* Also after a failure. The library is unloaded straight after. */
	void (*finalise)(void);
	/* Null would end the program. Score-P is in the middle of a strtok(). */
	struct scorep_metric *(*describe)(char *token);
	/* Returns an id, or a negative number. */
	int32_t (*add)(char *name);
	void *synchronous_reads[2];
	void (*set_clock)(uint64_t (*clock)(void));
	/* Score-P frees the samples. */
	uint64_t (*collect)(int32_t id, struct scorep_sample **samples);
	void (*synchronise)(bool is_responsible, enum scorep_moment moment);
	uint64_t reserved[92];
};

_Static_assert(sizeof(struct scorep_metric) == 48 && offsetof(struct scorep_metric, unit) == 40,
	       "a metric's layout");
_Static_assert(sizeof(struct scorep_plugin) == 832 &&
		       offsetof(struct scorep_plugin, set_clock) == 72,
	       "a plugin's layout");

/* Score-P makes this name from the library's. */
__attribute__((visibility("default"))) struct scorep_plugin
SCOREP_MetricPlugin_fileparser_plugin_get_info(void);

#endif /* PERFVAR_COMPAT_SCOREP_ABI_H */
