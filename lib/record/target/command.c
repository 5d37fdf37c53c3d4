// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/target/command.h"

#define EXEC_FAILED 127

/* Not those of our own faults, nor those that stop a job for using the terminal. */
static void relayed_signals(sigset_t *set)
{
	static const int kept[] = { SIGSEGV, SIGBUS, SIGFPE,  SIGILL,
				    SIGTRAP, SIGSYS, SIGTTIN, SIGTTOU };

	sigfillset(set);
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
		sigdelset(set, kept[i]);
}

static bool command_lacks(const struct command *command, const struct signalfd_siginfo *signal)
{
	pid_t sender = (pid_t)signal->ssi_pid;

	/* A terminal signals its whole job, but on hang-up only the session's leader. */
	if (signal->ssi_code == SI_KERNEL)
		return (signal->ssi_signo == SIGHUP && getsid(0) == getpid()) ||
		       signal->ssi_signo == SIGALRM;
	/* Our own come from failed writes; the command's were sent to its group. */
	return sender != getpid() && sender != command->tree.root;
}

static void stop_ourselves(void)
{
	sigset_t stop;

	sigemptyset(&stop);
	sigaddset(&stop, SIGTSTP);
	raise(SIGTSTP);
	sigprocmask(SIG_UNBLOCK, &stop, NULL);
	sigprocmask(SIG_BLOCK, &stop, NULL);
}

static void signals_ready(struct watch *watch, uint32_t events)
{
	struct command *command = container_of(watch, struct command, signals);
	struct signalfd_siginfo signal;

	while (read(watch->fd, &signal, sizeof(signal)) == sizeof(signal)) {
		/* SIGCHLD has only to wake the loop. */
		if (signal.ssi_signo != SIGCHLD && command->tree.root &&
		    command_lacks(command, &signal))
			kill(command->tree.root, (int)signal.ssi_signo);
		if (signal.ssi_signo == SIGTSTP)
			stop_ourselves();
	}
}

static _Noreturn void run_child(const struct command *command, int release_fd,
				struct command_setup setup)
{
	int err = -setup.run(setup.data);
	char setting[COMMAND_SETTING_SIZE];

	sigaction(SIGCHLD, &command->saved_child_action, NULL);
	send(release_fd, "", 1, MSG_NOSIGNAL);
	if (TEMP_FAILURE_RETRY(read(release_fd, setting, sizeof(setting))) < 1)
		_exit(EXEC_FAILED);
	if (*setting)
		putenv(setting);

	sigprocmask(SIG_SETMASK, &command->saved_mask, NULL);
	if (!err) {
		execvp(command->argv[0], command->argv);
		err = errno;
	}
	send(release_fd, &err, sizeof(err), MSG_NOSIGNAL);
	_exit(EXEC_FAILED);
}

static int take_over_signals(struct command *command, struct loop *loop)
{
	/* An ignored SIGCHLD would make the kernel discard the exit status. */
	struct sigaction child_action = { .sa_handler = SIG_DFL };
	sigset_t relayed;

	relayed_signals(&relayed);
	sigaction(SIGCHLD, &child_action, &command->saved_child_action);
	sigprocmask(SIG_BLOCK, &relayed, &command->saved_mask);

	command->signals = (struct watch){ signalfd(-1, &relayed, SFD_CLOEXEC | SFD_NONBLOCK),
					   signals_ready };
	return command->signals.fd < 0 ? -errno : loop_add(loop, &command->signals, EPOLLIN);
}

static int fork_child(struct command *command, struct command_setup setup)
{
	int ends[2], err = 0;
	pid_t pid;
	char ready;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return -errno;

	pid = fork();
	if (!pid) {
		close(ends[0]);
		run_child(command, ends[1], setup);
	}
	if (pid < 0)
		err = -errno;
	else
		command->tree.root = pid;
	command->release_fd = ends[0];
	close(ends[1]);
	if (!err && TEMP_FAILURE_RETRY(read(ends[0], &ready, 1)) != 1)
		err = -ECHILD;
	return err;
}

int command_prepare(struct command *command, char *const *argv, struct command_setup setup,
		    struct loop *loop, struct error *error)
{
	int err;

	*command = (struct command){ .argv = argv, .release_fd = -1 };
	task_tree_init(&command->tree);

	err = take_over_signals(command, loop) ?: fork_child(command, setup);
	if (err) {
		command_close(command);
		return error_set(error, err, "cannot start a process: %s", strerror(-err));
	}
	return 0;
}

int command_explain(const char *program, int err, struct error *error)
{
	if (err != ENOENT)
		return error_set(error, -err, "cannot execute %s: %s", program, strerror(err));
	if (access(program, F_OK))
		return error_set(error, -err, "%s: command not found", program);
	if (!strchr(program, '/'))
		return error_set(error, -err, "%s: command not found; did you mean ./%s?", program,
				 program);
	return error_set(error, -err,
			 "cannot execute %s: its interpreter is not found; check its first line",
			 program);
}

int command_release(struct command *command, const char *setting, struct error *error)
{
	int err = 0;

	send(command->release_fd, setting, strlen(setting) + 1, MSG_NOSIGNAL);
	/* A successful exec closes the other end. */
	if (TEMP_FAILURE_RETRY(read(command->release_fd, &err, sizeof(err))) != sizeof(err))
		return 0;
	return command_explain(command->argv[0], err, error);
}

int command_reap_orphan(struct command *command, struct rusage *usage)
{
	for (;;) {
		siginfo_t child = { .si_pid = 0 };

		if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) ||
		    child.si_pid == command->tree.root)
			return -ECHILD;
		if (!child.si_pid)
			return 0;

		wait4(child.si_pid, NULL, 0, usage);
		if (!task_tree_is_unrelated(&command->tree, child.si_pid))
			return 1;
	}
}

int command_reap(struct command *command, struct rusage *usage)
{
	int status = 0;

	TEMP_FAILURE_RETRY(wait4(command->tree.root, &status, 0, usage));
	command->tree.root = 0;
	return status;
}

void command_close(struct command *command)
{
	close(command->release_fd);
	if (command->tree.root)
		command_reap(command, NULL);
	close(command->signals.fd);
	task_tree_free(&command->tree);
}
