// SPDX-License-Identifier: GPL-2.0-or-later

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "control/guardian.h"

static bool is_kept(const struct guardian_task *task, int fd)
{
	array_for_each(kept, &task->fds)
		if (*kept == fd)
			return true;
	return false;
}

/* Or it would hold pipes open, and keep their readers waiting. */
static void close_the_rest(const struct guardian_task *task, int lifeline_fd)
{
	DIR *fds = opendir("/proc/self/fd");
	const struct dirent *entry;

	while (fds && (entry = readdir(fds))) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (fd != dirfd(fds) && fd != lifeline_fd && !is_kept(task, fd))
			close(fd);
	}
	if (fds)
		closedir(fds);
}

static _Noreturn void guard(const struct guardian_task *task, int lifeline_fd)
{
	sigset_t all;
	char byte;

	/* Out of reach of the terminal, and of a kill by group or by our name. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "pv-guardian");
	close_the_rest(task, lifeline_fd);

	TEMP_FAILURE_RETRY(read(lifeline_fd, &byte, 1));
	task->clean_up(task->data);
	_exit(EXIT_SUCCESS);
}

int guardian_start(struct guardian *guardian, const struct guardian_task *task)
{
	int lifeline[2], err;
	pid_t pid;

	if (pipe2(lifeline, O_CLOEXEC))
		return -errno;

	pid = fork();
	if (!pid) {
		close(lifeline[1]);
		guard(task, lifeline[0]);
	}
	err = pid < 0 ? -errno : 0;
	close(lifeline[0]);
	if (err)
		close(lifeline[1]);
	else
		*guardian = (struct guardian){ pid, lifeline[1] };
	return err;
}

void guardian_dismiss(struct guardian *guardian)
{
	if (!guardian->pid)
		return;

	close(guardian->lifeline_fd);
	TEMP_FAILURE_RETRY(waitpid(guardian->pid, NULL, 0));
	guardian->pid = 0;
}
