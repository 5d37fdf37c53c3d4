// SPDX-License-Identifier: GPL-2.0-or-later
/* Forks the guardian, and shields it from whatever may kill its parent. */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "dvfs/guardian.h"

static _Noreturn void guard(struct guardian_task *task, int pipe_fd)
{
	int *last = array_push(&task->fds);
	sigset_t all;
	char byte;

	/*
	 * The guardian must be out of reach of the terminal, and of a kill by process group or by
	 * name.
	 */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "pv-guardian");
	/* The guardian may outlive the job, and must then keep no file system busy. */
	TEMP_FAILURE_RETRY(chdir("/"));

	/* Other descriptors are closed, or the readers of inherited pipes would be kept waiting. */
	if (last) {
		*last = pipe_fd;
		file_close_all_but(task->fds.items, task->fds.count);
	}

	TEMP_FAILURE_RETRY(read(pipe_fd, &byte, 1));
	task->clean_up(task->data);
	_exit(EXIT_SUCCESS);
}

int guardian_start(struct guardian *guardian, struct guardian_task *task)
{
	int ends[2], err;
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return -errno;

	pid = fork();
	if (!pid) {
		close(ends[1]);
		guard(task, ends[0]);
	}
	err = pid < 0 ? -errno : 0;
	close(ends[0]);
	if (err)
		close(ends[1]);
	else
		*guardian = (struct guardian){ pid, ends[1] };
	return err;
}

void guardian_stop(struct guardian *guardian, bool waits)
{
	if (!guardian->pid)
		return;

	close(guardian->pipe_fd);
	if (waits)
		TEMP_FAILURE_RETRY(waitpid(guardian->pid, NULL, 0));
	guardian->pid = 0;
}
