/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What "perfvar run" and "perfvar explain" share: options that name the target, and one recording.
 */
#ifndef PERFVAR_TOOLS_RECORDING_H
#define PERFVAR_TOOLS_RECORDING_H

#include "options.h"
#include "record/record.h"

enum {
	OPTION_DURATION = OPTION_SHARED + 64,
	OPTION_FUNCTION,
	OPTION_STEP,
};

/* Takes @option if it is -o, -p or one of those above, and returns whether it was. */
bool recording_take_option(struct record_request *request, int option);

/*
 * Sets the target to the command at optind, unless -p has given a process. Ends the program if the
 * options do not suit the target. @command is the name of the caller, for the messages.
 */
void recording_set_target(struct record_request *request, int argc, char **argv,
			  const char *command);

/* Records, and tells of a failure. Returns the exit status that the failure calls for, or zero. */
int recording_run(const struct record_request *request, struct record_result *result);

#endif /* PERFVAR_TOOLS_RECORDING_H */
