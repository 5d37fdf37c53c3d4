/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One writer's calls as trace viewers need them: in order of time, and nested. A call that only
 * overlaps another goes into a further lane of its thread.
 */
#ifndef PERFVAR_REPORT_EXPORT_LANES_H
#define PERFVAR_REPORT_EXPORT_LANES_H

#include "report/export/columns.h"

#define LANE_NAME_SIZE 128

struct span_value {
	uint64_t value;
	uint32_t column;
};

struct span {
	int64_t begin_ns, end_ns;
	uint32_t region, pid, tid, lane;
	/* Its values that are known, less any noise that is zero. */
	size_t first_value;
	uint16_t nr_values, cpu;
};

/* By thread, lane and time; of two that begin together, the outer is first. */
struct lanes {
	struct call_visitor visitor;
	const struct columns *columns;
	DECLARE_ARRAY(struct span, spans);
	DECLARE_ARRAY(struct span_value, values);
};

/* Fails with -ENOMEM. Call lanes_free() in either case. */
int lanes_read(struct lanes *lanes, struct run *run, struct run_writer *writer,
	       const struct columns *columns);
void lanes_free(struct lanes *lanes);

/* Where the lane that starts at @first ends. */
const struct span *lane_end(const struct lanes *lanes, const struct span *first);

/* These return @name. */
const char *lane_name(char name[LANE_NAME_SIZE], const struct run *run,
		      const struct run_writer *writer, const struct span *first);
const char *lanes_name_writer(char name[LANE_NAME_SIZE], const struct run *run,
			      const struct run_writer *writer);

#endif /* PERFVAR_REPORT_EXPORT_LANES_H */
