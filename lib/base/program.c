// SPDX-License-Identifier: GPL-2.0-or-later
/* Spawns a program with its input and output in memory files, and waits for it. */

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/program.h"

static int run(const char *const *argv, const char *folder, int in_fd, int out_fd, int *status)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;
	int err;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, in_fd, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, out_fd, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, out_fd, STDERR_FILENO);
	if (folder)
		posix_spawn_file_actions_addchdir_np(&actions, folder);

	/* If SIGCHLD were ignored, the exit status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	err = -posix_spawnp(&pid, argv[0], &actions, NULL, (char **)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (!err)
		TEMP_FAILURE_RETRY(waitpid(pid, status, 0));
	return err;
}

/* Memory files are used because pipes could fill up while each side waits for the other. */
int program_filter(const char *const *argv, const char *folder, const char *input, char *output,
		   size_t size, struct error *error)
{
	int in_fd = memfd_create("input", MFD_CLOEXEC),
	    out_fd = memfd_create("output", MFD_CLOEXEC);
	int status = 0, err;

	if (in_fd < 0 || out_fd < 0 || file_write(in_fd, input, strlen(input)) < strlen(input) ||
	    lseek(in_fd, 0, SEEK_SET))
		err = -errno;
	else
		err = run(argv, folder, in_fd, out_fd, &status) ?:
								  file_reread(out_fd, output, size);
	close(in_fd);
	close(out_fd);

	if (err)
		return error_set(error, err, "cannot run %s: %s%s", argv[0], strerror(-err),
				 err == -ENOENT ? "; install it" : "");
	return status ? error_set(error, -EIO, "%s failed: %.800s", argv[0], output) : 0;
}
