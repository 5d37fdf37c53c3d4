/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records a command, or a process that is running already, into a run folder. */
#ifndef PERFVAR_RECORD_RECORD_H
#define PERFVAR_RECORD_RECORD_H

#include "record/sampler.h"

struct record_request {
	char *const *argv;
	/* If this is not zero, that process is recorded, for @duration_ns unless that is zero. */
	pid_t pid;
	uint64_t duration_ns;
	/* The run folder, or null to make a new one. */
	const char *folder;
	struct sampler_settings settings;
	/* Tells the user of a problem that does not stop the command. */
	void (*warn)(const char *message);
	/*
	 * The user has named the events. If they are the defaults, an absent one gets no warning.
	 */
	bool named_its_events;
};

enum record_stage {
	RECORD_NOT_SET_UP,
	RECORD_NOT_EXECUTED,
	/* The command ran, so all members of the result are valid. */
	RECORD_RAN,
};

struct record_result {
	enum record_stage stage;
	int wait_status;
	char folder[PATH_MAX];
	bool is_first_rank;
};

/*
 * Records one target until it ends. This takes over the process's signals and
 * children, and leaves the signals blocked. It also fails if the command ran but a file could not
 * be written; the result's stage tells the cases apart.
 */
int record(const struct record_request *request, struct record_result *result, struct error *error);

#endif /* PERFVAR_RECORD_RECORD_H */
