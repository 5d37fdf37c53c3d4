/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A program that links libperfvar records nothing if it does not get PERFVAR_RECORDER, as under
 * env -i or sudo, and has no way to say so. Nor has one in a container with its own network and
 * IPC namespaces. This finds such programs from outside.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_CUT_OFF_H
#define PERFVAR_RECORD_SOURCES_REGIONS_CUT_OFF_H

#include "platform/task_tree.h"
#include "record/sources/regions/collector.h"

struct cut_off {
	/* The programs that were cut off, as keys. The value is true if the variable was missing. */
	json_t *programs;
	unsigned long walks;
	uint64_t next_ns;
};

/* Looks at the processes of the tree's latest walk, whose number is @walks. */
void cut_off_look(struct cut_off *cut_off, const struct task_tree *tree, unsigned long walks,
		  const struct collector *collector);

/* At the end of the run of @argv, notes what was found. This frees @cut_off. */
void cut_off_finish(struct cut_off *cut_off, char *const *argv, const struct collector *collector);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_CUT_OFF_H */
