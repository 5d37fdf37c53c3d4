/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Goes through a loaded run's files again, for what its sums do not keep. */
#ifndef PERFVAR_ANALYSIS_VISIT_H
#define PERFVAR_ANALYSIS_VISIT_H

#include "analysis/summary/summary.h"

struct call {
	const struct run_writer *writer;
	/* Its index in the run. */
	size_t region;
	uint32_t pid, tid;
	/* RUN_UNKNOWN in a data folder. */
	int begin_cpu, end_cpu;
	/* From the run's start. In a data folder, calls are taken to follow each other at once. */
	int64_t begin_ns, end_ns;
	/* Less any gauges inside it. */
	uint64_t length_ns;
	/* Its noise, counters and energy, as of a region that has only this call. */
	const struct run_region *details;
};

struct call_visitor {
	/* It may be null. Skipping a call is much cheaper than taking it. */
	bool (*wants)(struct call_visitor *visitor, size_t region, uint64_t length_ns);
	/* A thread's calls come in the order of their ends. Fails with -ENOMEM. */
	int (*take)(struct call_visitor *visitor, const struct call *call);
};

/* Of one @writer, or with null of all. */
int run_visit_calls(struct run *run, struct run_writer *writer, struct call_visitor *visitor);

enum reading_kind {
	/* The count of an event in the interval; clocks are in ns. */
	READING_COUNTER,
	READING_ENERGY_UJ,
	READING_FREQUENCY_KHZ,
	/* A value at the interval's end. */
	READING_METRIC,
};

struct reading {
	const struct run_writer *writer;
	enum reading_kind kind;
	/* Of the event, domain or metric. A metric also has a @unit, which may be empty. */
	const char *name, *unit;
	/* A counter's thread, or zero for the whole job; a frequency's CPU, or RUN_UNKNOWN. */
	uint32_t pid, tid;
	int cpu;
	int64_t begin_ns, end_ns;
	double value;
};

struct reading_visitor {
	/* Each series comes in order of time. Fails with -ENOMEM. */
	int (*take)(struct reading_visitor *visitor, const struct reading *reading);
};

int run_visit_readings(struct run *run, struct run_writer *writer, struct reading_visitor *visitor);

/* One of a writer's times, from the start of the run and on the first rank's clock. */
static inline int64_t run_time_ns(const struct run *run, const struct run_writer *writer,
				  uint64_t ns)
{
	const struct run_clock *clock = &writer->clock;
	double shift_ns = clock->offset_ns + clock->drift * (double)(int64_t)(ns - clock->at_ns);

	if (!(shift_ns > -0x1p62 && shift_ns < 0x1p62))
		shift_ns = 0;
	return (int64_t)(ns + (uint64_t)(int64_t)shift_ns - run->origin_ns);
}

#endif /* PERFVAR_ANALYSIS_VISIT_H */
