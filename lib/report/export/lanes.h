/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One rank's calls as trace viewers need them: thread by thread, in order of their starts, and
 * properly nested. A call that overlaps another without nesting goes into a further lane of its
 * thread, which viewers show as a thread of its own.
 */
#ifndef PERFVAR_REPORT_EXPORT_LANES_H
#define PERFVAR_REPORT_EXPORT_LANES_H

#include "report/export/columns.h"
#include "analysis/sorter.h"

#define LANE_NAME_SIZE 128

/* A call. Only the first record.size bytes of it exist. */
struct span {
	struct sorter_record record;
	uint16_t cpu;
	uint32_t region, pid, tid;
	int64_t begin_ns, end_ns;
	/* A mask of the columns that have a value. Noise that is zero is left out. */
	uint64_t columns : MAX_COLUMNS;
	uint64_t lane : 64 - MAX_COLUMNS;
	/* The values of those columns, in their order. */
	uint64_t values[MAX_COLUMNS];
};

/* Gets each lane's calls in order of time. Of two that begin together, the outer one is first. */
struct lane_writer {
	void (*begin)(struct lane_writer *writer, const char *name);
	void (*write)(struct lane_writer *writer, const struct span *span);
	/* This one may be null. */
	void (*end)(struct lane_writer *writer);
};

int lanes_write(struct summary *summary, const struct run_rank *rank, const struct columns *columns,
		struct lane_writer *writer, struct error *error);

/* Writes the name of the process that stands for @rank in a trace, and returns @name. */
const char *lanes_name_rank(char name[LANE_NAME_SIZE], const struct run *run,
			    const struct run_rank *rank);

#endif /* PERFVAR_REPORT_EXPORT_LANES_H */
