// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a running process's files in /proc, and turns Ctrl-C into the end of its recording. */

#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/file.h"
#include "platform/task_tree.h"
#include "record/target/process.h"

static int check_access(pid_t pid, struct error *error)
{
	char text[1024];
	const char *group;
	int fd;

	if (file_read(text, sizeof(text), "/proc/%d/status", pid) || strstr(text, "\nState:\tZ"))
		return error_set(error, -ESRCH, "no process has the id %d; look it up with ps",
				 pid);
	group = strstr(text, "\nTgid:");
	if (group && strtol(group + strlen("\nTgid:"), NULL, 10) != pid)
		return error_set(error, -EINVAL, "%d is a thread; give the id of its process, %ld",
				 pid, strtol(group + strlen("\nTgid:"), NULL, 10));

	fd = file_open("/proc/%d/maps", pid);
	if (fd < 0)
		return error_set(
			error, fd,
			"cannot observe process %d, which is another user's or has more rights than you; run perfvar as that user or as root",
			pid);
	close(fd);
	return 0;
}

/* A server may have overwritten its command line with a title, and padded that with nulls. */
static void read_command(struct running_process *process, pid_t pid)
{
	int fd = file_open("/proc/%d/cmdline", pid);
	ssize_t length = fd < 0 ? 0 : read(fd, process->text, sizeof(process->text) - 1);
	size_t count = 0;

	if (fd >= 0)
		close(fd);
	for (char *word = process->text; word < process->text + length; word += strlen(word) + 1)
		if (*word)
			process->argv[count++] = word;
	if (!count && !file_read(process->text, sizeof(process->text), "/proc/%d/comm", pid))
		process->argv[0] = process->text;
}

static void signal_came(struct watch *watch, uint32_t events)
{
	container_of(watch, struct running_process, signals)->was_interrupted = true;
}

int process_open(struct running_process *process, pid_t pid, struct loop *loop, struct error *error)
{
	int err = check_access(pid, error);
	sigset_t signals;

	if (err)
		return err;
	*process = (struct running_process){ 0 };
	read_command(process, pid);

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	process->signals = (struct watch){ signalfd(-1, &signals, SFD_CLOEXEC), signal_came };
	err = process->signals.fd < 0 ? -errno : loop_add(loop, &process->signals, EPOLLIN);
	if (!err)
		return 0;
	process_close(process);
	return error_set(error, err, "cannot wait for signals: %s", strerror(-err));
}

void process_close(struct running_process *process)
{
	close(process->signals.fd);
}
