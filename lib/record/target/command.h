/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts the user's command, and stands in for it towards the shell. */
#ifndef PERFVAR_RECORD_TARGET_COMMAND_H
#define PERFVAR_RECORD_TARGET_COMMAND_H

#include <limits.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/error.h"
#include "platform/loop.h"
#include "platform/task_tree.h"

#define COMMAND_SETTING_SIZE (PATH_MAX + 128)

struct command {
	char *const *argv;
	struct task_tree tree;
	/* Tells the child to execute, and tells us if it could not. */
	int release_fd;
	struct watch signals;
	sigset_t saved_mask;
	struct sigaction saved_child_action;
};

/* Runs in the child. A negative errno keeps it from executing. */
struct command_setup {
	int (*run)(void *data);
	void *data;
};

/*
 * Forks a child that has run @setup, and waits to execute @argv. From here on,
 * signals sent to this process go to the child instead.
 */
int command_prepare(struct command *command, char *const *argv, struct command_setup setup,
		    struct loop *loop, struct error *error);

/* Says why an exec failed with the errno @err. Returns its negative. */
int command_explain(const char *program, int err, struct error *error);

/*
 * Lets it execute, with the variable @setting, which is "NAME=VALUE" or empty. Fails with -ENOENT if
 * there is no such program.
 */
int command_release(struct command *command, const char *setting, struct error *error);

/*
 * Reaps one ended child of the job other than the command itself. Returns 1 with
 * its @usage, 0 if there is none, and -ECHILD once the command has ended.
 */
int command_reap_orphan(struct command *command, struct rusage *usage);

/* Reaps the command, and returns its wait status. */
int command_reap(struct command *command, struct rusage *usage);

/* Ends and reaps a child that was never released. Signals stay blocked. */
void command_close(struct command *command);

#endif /* PERFVAR_RECORD_TARGET_COMMAND_H */
