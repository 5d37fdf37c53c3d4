// SPDX-License-Identifier: GPL-2.0-or-later
/* Forks and releases the command, and passes signals on to it. */

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/target/command.h"

#define EXEC_FAILED 127

/*
 * Gives all signals except those of our own faults, and those that stop a job for using the
 * terminal.
 */
static void relayed_signals(sigset_t *set)
{
	static const int kept[] = { SIGSEGV, SIGBUS, SIGFPE,  SIGILL,
				    SIGTRAP, SIGSYS, SIGTTIN, SIGTTOU };

	sigfillset(set);
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
		sigdelset(set, kept[i]);
}

/* Returns whether the command has not got this signal itself, so that we have to pass it on. */
static bool command_lacks(const struct command *command, const struct signalfd_siginfo *signal)
{
	pid_t sender = (pid_t)signal->ssi_pid;

	/*
	 * A terminal signals its whole job, except that a hang-up goes only to the session's
	 * leader. A pending alarm stays with us across the fork.
	 */
	if (signal->ssi_code == SI_KERNEL)
		return (signal->ssi_signo == SIGHUP && getsid(0) == getpid()) ||
		       signal->ssi_signo == SIGALRM;
	/*
	 * A signal from ourselves comes from a failed write. One from the command was sent to its
	 * whole process group.
	 */
	return sender != getpid() && sender != command->pid;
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
		/* SIGCHLD is not passed on; its only purpose is to wake the loop. */
		if (signal.ssi_signo != SIGCHLD && command->pid && command_lacks(command, &signal))
			kill(command->pid, (int)signal.ssi_signo);
		if (signal.ssi_signo == SIGTSTP)
			stop_ourselves();
	}
}

static _Noreturn void run_child(const struct command *command, int release_fd,
				struct command_setup setup)
{
	int err = -setup.run(setup.data);
	char variables[COMMAND_VARIABLES_SIZE];

	sigaction(SIGCHLD, &command->saved_child_action, NULL);
	send(release_fd, "", 1, MSG_NOSIGNAL);
	if (TEMP_FAILURE_RETRY(read(release_fd, variables, sizeof(variables))) < 1)
		_exit(EXEC_FAILED);
	for (char *next = variables; *next; next += strlen(next) + 1)
		putenv(next);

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
		command->pid = pid;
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

bool command_set_variable(struct command *command, const char *format, ...)
{
	char *next = command->variables + command->variables_length;
	/* One more null byte has to follow the last assignment. */
	size_t room = sizeof(command->variables) - command->variables_length - 1;
	va_list arguments;
	size_t length;

	va_start(arguments, format);
	length = vsnprintf(next, room, format, arguments);
	va_end(arguments);
	if (length < room)
		command->variables_length += length + 1;
	command->variables[command->variables_length] = '\0';
	return length < room;
}

int command_release(struct command *command, struct error *error)
{
	int err = 0;

	send(command->release_fd, command->variables, command->variables_length + 1, MSG_NOSIGNAL);
	/* A successful exec closes the child's end of the socket without a reply. */
	if (TEMP_FAILURE_RETRY(read(command->release_fd, &err, sizeof(err))) != sizeof(err))
		return 0;
	return command_explain(command->argv[0], err, error);
}

int command_reap(struct command *command, struct rusage *usage)
{
	int status = 0;

	TEMP_FAILURE_RETRY(wait4(command->pid, &status, 0, usage));
	command->pid = 0;
	return status;
}

void command_close(struct command *command)
{
	close(command->release_fd);
	if (command->pid)
		command_reap(command, NULL);
	close(command->signals.fd);
}
