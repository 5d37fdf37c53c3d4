// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts the monitor, and then becomes the command or spawns it. */

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "compat/urja/launch.h"
#include "compat/urja/log.h"
#include "compat/urja/session.h"
#include "platform/executable.h"
#include "platform/installation.h"
#include "record/target/target.h"

#define SELF "/proc/self/exe"

static bool find_library(char path[PATH_MAX])
{
	if (installation_find_library(path, "liburja.so"))
		return true;

	urja_inform(
		"short threads may be missed, since " PERFVAR_LIB_FROM_BIN
		"/liburja.so is not found from urja's folder, or has a space or a colon in its path");
	return false;
}

static void name_csv(const char *variable, const char *command, const char *kind)
{
	char path[PATH_MAX], shown[TEXT_ESCAPED_SIZE(PATH_MAX)];

	if (urja_variable(variable))
		return;
	urja_name_csv(path, command, getpid(), kind);
	setenv(variable, path, true);
	fprintf(stderr, "[URJA][ENV] %s=%s\n", variable, text_escape(shown, path));
}

static struct mailbox *start_monitor(pid_t pid, const char *command, int job_fd)
{
	char path[PATH_MAX] = SELF, address[SESSION_ADDRESS_SIZE];
	struct session_request request = { realpath(SELF, path) ?: SELF, pid, command, job_fd };
	struct mailbox *mailbox = session_start(&request, address);

	if (!mailbox)
		urja_error("nothing is monitored, since the monitor did not start");
	setenv(SESSION_VARIABLE, address, true);
	return mailbox;
}

static int execute_with_preload(char **argv, const char *library, struct error *error)
{
	int job_fd = session_open_job();

	session_begin_job(job_fd);
	start_monitor(getpid(), *argv, job_fd);
	installation_add_to_list("LD_PRELOAD", library, false);

	execvp(*argv, argv);
	return command_explain(*argv, errno, error);
}

static int begin_job(void *job_fd)
{
	session_begin_job(*(int *)job_fd);
	return 0;
}

/*
 * Without liburja.so, nothing in the command waits for the monitor to write its totals. So this
 * process stays, and announces the command's end in its place.
 */
static int run_as_child(char **argv, struct urja_outcome *outcome, struct error *error)
{
	int job_fd = session_open_job(), err;
	struct mailbox *mailbox;
	struct target target;
	struct loop loop;
	pid_t pid;

	outcome->exec_failed = false;
	err = loop_open(&loop);
	if (err)
		return error_set(error, err, "cannot wait for events: %s", strerror(-err));
	err = target_spawn(&target, argv, (struct command_setup){ begin_job, &job_fd }, &loop,
			   error);
	if (err)
		return err;

	pid = target.tree.root;
	mailbox = start_monitor(pid, *argv, job_fd);
	err = target_release(&target, error);
	outcome->exec_failed = err != 0;
	while (!err && !target.has_ended)
		target_wait(&target, LOOP_NEVER);

	if (mailbox)
		mailbox_post(mailbox,
			     (struct mailbox_message){ MAILBOX_PROCESS_ENDS, pid, pid, 0 });
	outcome->wait_status = target_reap(&target);
	target_close(&target);
	loop_close(&loop);
	return err;
}

int urja_launch(char **argv, struct urja_outcome *outcome, struct error *error)
{
	char program[PATH_MAX], library[PATH_MAX];

	*outcome = (struct urja_outcome){ .exec_failed = true };
	if (!executable_find(program, *argv)) {
		bool exists = strchr(*argv, '/') && !access(*argv, F_OK);

		return command_explain(*argv, exists ? EACCES : ENOENT, error);
	}

	/* Even inside another monitored program, this command gets its own monitor and settings. */
	unsetenv(SESSION_VARIABLE);
	if (urja_find_mode(urja_variable("URJA_LOGGER") ?: "") == URJA_CSV) {
		name_csv("URJA_CSV_PAPI_FILE", *argv, "papi");
		name_csv("URJA_CSV_ENERGY_FILE", *argv, "energy");
	}
	if (executable_takes_preload(program) && find_library(library))
		return execute_with_preload(argv, library, error);
	return run_as_child(argv, outcome, error);
}
