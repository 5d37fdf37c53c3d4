/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A process that is running already, and whose recording a signal to this process ends. */
#ifndef PERFVAR_RECORD_TARGET_PROCESS_H
#define PERFVAR_RECORD_TARGET_PROCESS_H

#include <signal.h>

#include "base/error.h"
#include "platform/loop.h"

/* A longer command line is cut. */
#define PROCESS_COMMAND_SIZE 4096

struct running_process {
	/* The words of its command line, followed by a null. */
	char *argv[PROCESS_COMMAND_SIZE / 2 + 1];
	char text[PROCESS_COMMAND_SIZE];
	struct watch signals;
	bool was_interrupted;
};

/*
 * Checks that this user may observe @pid, reads its command line, and takes over the signals that
 * ask a program to end. Those stay blocked. After a failure there is nothing to close.
 */
int process_open(struct running_process *process, pid_t pid, struct loop *loop,
		 struct error *error);
void process_close(struct running_process *process);

#endif /* PERFVAR_RECORD_TARGET_PROCESS_H */
