/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts the user's command as a child, and stands in for it towards the shell. */
#ifndef PERFVAR_RECORD_TARGET_COMMAND_H
#define PERFVAR_RECORD_TARGET_COMMAND_H

#include <limits.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/error.h"
#include "platform/loop.h"

#define COMMAND_VARIABLES_SIZE (4 * PATH_MAX)

struct command {
	char *const *argv;
	/* This is zero once the child has been reaped. */
	pid_t pid;
	/* A message on this socket lets the child execute, and a reply says why it could not. */
	int release_fd;
	/* Assignments of the form NAME=VALUE, each ending with a null byte. */
	char variables[COMMAND_VARIABLES_SIZE];
	size_t variables_length;
	struct watch signals;
	sigset_t saved_mask;
	struct sigaction saved_child_action;
};

/* A function that runs in the child. If it returns a negative errno, the child does not execute. */
struct command_setup {
	int (*run)(void *data);
	void *data;
};

/*
 * Forks a child that has run @setup, and that waits to execute @argv. From here on, signals sent to
 * this process go to the child instead. After a failure there is nothing to close.
 */
int command_prepare(struct command *command, char *const *argv, struct command_setup setup,
		    struct loop *loop, struct error *error);

/*
 * Gives the waiting child an environment variable whose value was not known at the fork. The
 * @format must yield NAME=VALUE. Returns false if there is no room for it.
 */
bool command_set_variable(struct command *command, const char *format, ...) __printf(2, 3);

/* Lets the child execute. Fails with -ENOENT if there is no such program. */
int command_release(struct command *command, struct error *error);

/* Describes an exec of @program that failed with the errno @err. Returns -@err. */
int command_explain(const char *program, int err, struct error *error);

/* Reaps the child, and returns its wait status. @usage may be null. */
int command_reap(struct command *command, struct rusage *usage);

/* Also ends and reaps a child that was never released. Signals stay blocked. */
void command_close(struct command *command);

#endif /* PERFVAR_RECORD_TARGET_COMMAND_H */
