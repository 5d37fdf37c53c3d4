// SPDX-License-Identifier: MIT
/* Starts the monitor so that the program cannot notice it, and maps the mailbox. */

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <perfvar/device.h>

#include "compat/urja/session.h"

/* The start may take long, since ranks that share a frequency wait up to 10 s for each other. */
#define START_TIMEOUT_MS 30000
#define NUMBER_SIZE 12

struct launch {
	const char *path;
	char *argv[SESSION_NR_ARGUMENTS + 1];
	char **environment;
	int fds[SESSION_NR_ARGUMENTS];
};

/*
 * Moves @fd above the standard streams. If the program has closed one of those, the monitor would
 * otherwise take our descriptor for it.
 */
static int above_streams(int fd)
{
	int copy;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return copy;
}

int session_open_job(void)
{
	return above_streams(open(PERFVAR_DEVICE_PATH, O_RDONLY | O_CLOEXEC));
}

void session_begin_job(int job_fd)
{
	struct perfvar_event nothing = { .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY };
	struct perfvar_counters_request request = {
		.size = sizeof(request),
		.flags = PERFVAR_COUNTERS_INHERIT,
		.events = (uintptr_t)&nothing,
		.event_size = sizeof(nothing),
		.nr_events = 1,
	};

	if (job_fd >= 0)
		ioctl(job_fd, PERFVAR_IOC_OPEN_COUNTERS, &request);
}

/*
 * Forks without running fork handlers. The child sends no signal, and a plain wait() does not see
 * it.
 */
static pid_t fork_hidden(void)
{
	return (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
}

static _Noreturn void leave(void)
{
	for (;;)
		syscall(SYS_exit_group, 0);
}

/*
 * An exec would turn this hidden child into an ordinary one, so it forks the monitor as its own
 * child.
 */
static _Noreturn void run_intermediate(const struct launch *launch, bool must_stay)
{
	if (!fork_hidden()) {
		for (int i = SESSION_MAILBOX_FD; i < SESSION_NR_ARGUMENTS; i++)
			fcntl(launch->fds[i], F_SETFD, 0);
		execve(launch->path, launch->argv, launch->environment);
		leave();
	}

	for (long fd = must_stay ? sysconf(_SC_OPEN_MAX) : 0; fd-- > 0;)
		close((int)fd);
	while (must_stay && waitpid(-1, NULL, __WALL) > 0)
		continue;
	leave();
}

static void launch_monitor(const struct launch *launch)
{
	/*
	 * The monitor becomes an orphan, and must not be adopted by the program. So the program
	 * stops being a subreaper for a moment. A namespace's first process always adopts orphans,
	 * so there the intermediate process stays.
	 */
	bool is_first = getpid() == 1;
	int was_subreaper = 0;
	sigset_t all, saved;
	pid_t child;

	prctl(PR_GET_CHILD_SUBREAPER, &was_subreaper);
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &saved);

	child = fork_hidden();
	if (!child)
		run_intermediate(launch, is_first);
	if (child > 0 && !is_first)
		waitpid(child, NULL, __WCLONE);

	sigprocmask(SIG_SETMASK, &saved, NULL);
	prctl(PR_SET_CHILD_SUBREAPER, was_subreaper);
}

static char **environment_without_preload(void)
{
	size_t count = 0;
	char **copy;

	while (environ && environ[count])
		count++;
	copy = calloc(count + 1, sizeof(*copy));
	for (size_t i = 0, kept = 0; copy && i < count; i++)
		if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
			copy[kept++] = environ[i];
	return copy;
}

static void start_and_wait(const struct session_request *request, int mailbox_fd)
{
	struct launch launch = { .path = request->monitor_path,
				 .environment = environment_without_preload() };
	char numbers[SESSION_NR_ARGUMENTS][NUMBER_SIZE];
	int ready[2];

	if (!launch.environment || pipe2(ready, O_CLOEXEC)) {
		free(launch.environment);
		return;
	}

	launch.fds[SESSION_PID] = request->pid;
	launch.fds[SESSION_MAILBOX_FD] = mailbox_fd;
	launch.fds[SESSION_READY_FD] = above_streams(ready[1]);
	launch.fds[SESSION_JOB_FD] = request->job_fd;
	for (int i = SESSION_PID; i < SESSION_NR_ARGUMENTS; i++) {
		snprintf(numbers[i], NUMBER_SIZE, "%d", launch.fds[i]);
		launch.argv[i] = numbers[i];
	}
	launch.argv[0] = SESSION_MONITOR_NAME;
	launch.argv[SESSION_COMMAND] = (char *)request->command;

	launch_monitor(&launch);
	close(launch.fds[SESSION_READY_FD]);
	TEMP_FAILURE_RETRY(poll(&(struct pollfd){ .fd = ready[0] }, 1, START_TIMEOUT_MS));
	close(ready[0]);
	free(launch.environment);
}

static struct mailbox *map_mailbox(int fd)
{
	void *pages = mmap(NULL, sizeof(struct mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	return pages == MAP_FAILED ? NULL : pages;
}

static struct mailbox *keep_if_open(struct mailbox *mailbox)
{
	if (!mailbox || (mailbox->magic == MAILBOX_MAGIC && mailbox->is_open))
		return mailbox;
	munmap(mailbox, sizeof(*mailbox));
	return NULL;
}

static void name_mailbox(char address[SESSION_ADDRESS_SIZE], long pid, long fd,
			 const struct stat *status)
{
	snprintf(address, SESSION_ADDRESS_SIZE, "%ld:%ld:%lx:%lx", pid, fd,
		 (unsigned long)status->st_dev, (unsigned long)status->st_ino);
}

struct mailbox *session_start(const struct session_request *request,
			      char address[SESSION_ADDRESS_SIZE])
{
	int fd = above_streams(memfd_create("urja", MFD_CLOEXEC | MFD_ALLOW_SEALING));
	struct mailbox *mailbox = NULL;
	struct stat status;

	snprintf(address, SESSION_ADDRESS_SIZE, SESSION_FAILED);
	if (fd < 0)
		return NULL;

	if (!ftruncate(fd, sizeof(*mailbox)) && !fstat(fd, &status) &&
	    !fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK))
		mailbox = map_mailbox(fd);
	if (mailbox) {
		mailbox->magic = MAILBOX_MAGIC;
		start_and_wait(request, fd);
		mailbox = keep_if_open(mailbox);
	}
	if (mailbox)
		name_mailbox(address, mailbox->monitor_pid, mailbox->monitor_fd, &status);
	close(fd);
	return mailbox;
}

static bool is_in_our_namespace(long pid)
{
	struct stat ours, theirs;
	char path[SESSION_ADDRESS_SIZE];

	snprintf(path, sizeof(path), "/proc/%ld/ns/pid", pid);
	return !stat("/proc/self/ns/pid", &ours) && !stat(path, &theirs) &&
	       ours.st_ino == theirs.st_ino;
}

struct mailbox *session_join(const char *address)
{
	char path[SESSION_ADDRESS_SIZE], found[SESSION_ADDRESS_SIZE], *rest;
	long pid = strtol(address, &rest, 10);
	long number = strtol(rest + (*rest == ':'), NULL, 10);
	struct mailbox *mailbox;
	struct stat status;
	int fd;

	/*
	 * By now the numbers may belong to an unrelated process, whose file must not even be
	 * opened.
	 */
	snprintf(path, sizeof(path), "/proc/%ld/fd/%ld", pid, number);
	if (stat(path, &status) || status.st_size != sizeof(*mailbox) || !is_in_our_namespace(pid))
		return NULL;
	name_mailbox(found, pid, number, &status);
	fd = strcmp(found, address) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
	if (fd < 0)
		return NULL;

	mailbox = map_mailbox(fd);
	close(fd);
	return keep_if_open(mailbox);
}
