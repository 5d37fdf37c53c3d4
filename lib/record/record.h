/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a command under the sampler, from its start to its end. */
#ifndef PERFVAR_RECORD_RECORD_H
#define PERFVAR_RECORD_RECORD_H

#include "record/sampler.h"

struct record_request {
	char *const *argv;
	/* Null for a new folder. */
	const char *folder;
	struct sampler_settings settings;
	/* Tells the user of trouble that does not stop the command. */
	void (*warn)(const char *message);
	/* Otherwise they are the defaults, whose absence is no cause for a warning. */
	bool named_its_events;
};

enum record_stage {
	RECORD_NOT_SET_UP,
	RECORD_NOT_EXECUTED,
	/* The command ran, and the fields beside this one are valid. */
	RECORD_RAN,
};

struct record_result {
	enum record_stage stage;
	int wait_status;
	char folder[PATH_MAX];
	bool is_first_rank;
};

/*
 * Takes over this process's signals and children, and leaves signals blocked.
 * Fails after the command has run if the recording is not whole.
 */
int record(const struct record_request *request, struct record_result *result, struct error *error);

#endif /* PERFVAR_RECORD_RECORD_H */
