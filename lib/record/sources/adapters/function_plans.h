/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Answers the processes that ask which functions to patch, and remembers what the patterns have
 * matched. runtime/adapters/functions/plan.h describes the exchange.
 */
#ifndef PERFVAR_RECORD_SOURCES_ADAPTERS_FUNCTION_PLANS_H
#define PERFVAR_RECORD_SOURCES_ADAPTERS_FUNCTION_PLANS_H

#include "base/map.h"
#include "base/notes.h"
#include "functions/pattern.h"
#include "record/sources/adapters/server.h"
#include "runtime/adapters/functions/plan.h"
#include "symbols/libraries.h"

/* All functions of one name. The item's index is also that of its status. */
struct planned_name {
	char *name;
	/* Why some function of this name is not patched, and the path of its object, or null. */
	const char *refusal, *refused_in;
	/* The index of the name under which this one's code is timed, which is usually its own. */
	size_t timed_as;
	bool is_exact;
};

struct pattern_use {
	size_t pattern, name;
};

struct function_plans {
	struct message_handler handler;
	const struct patterns *patterns;

	/* The first name is the loader's breakpoint function. */
	DECLARE_ARRAY(struct planned_name, names);
	struct map name_indices;
	/* Which pattern has matched which name. A pair may be there several times. */
	DECLARE_ARRAY(struct pattern_use, uses);
	struct function_status *statuses;
	int statuses_fd;

	/* Each object that was asked about has a path, and a plan's descriptor or -1. */
	struct path_list objects;
	DECLARE_ARRAY(int, plan_fds);
	struct map object_indices;
	/* The path of the latest program. Earlier ones tend to be shells and other launchers. */
	const char *program;
	bool is_program_stripped;
	/* What has gone wrong while making plans. */
	struct notes *failures;
};

/* Call function_plans_close() afterwards, even after a failure. */
int function_plans_open(struct function_plans *plans, const struct patterns *patterns);
void function_plans_close(struct function_plans *plans);

#endif /* PERFVAR_RECORD_SOURCES_ADAPTERS_FUNCTION_PLANS_H */
