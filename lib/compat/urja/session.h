/* SPDX-License-Identifier: MIT */
/* Starts or finds the one monitor of a program and its descendants. */
#ifndef PERFVAR_COMPAT_URJA_SESSION_H
#define PERFVAR_COMPAT_URJA_SESSION_H

#include <limits.h>
#include <sys/types.h>

#include "compat/urja/mailbox.h"

/* Tells descendants where the mailbox is, or that the monitor could not be started. */
#define SESSION_VARIABLE "URJA_MONITOR"
#define SESSION_FAILED "none"
#define SESSION_ADDRESS_SIZE 64

/* The program "urja" is the monitor when it is started under this name. */
#define SESSION_MONITOR_NAME "urja-monitor"

/* The monitor's arguments. */
enum session_argument {
	SESSION_PID = 1,
	SESSION_COMMAND,
	SESSION_MAILBOX_FD,
	/* The monitor closes it when it is ready. */
	SESSION_READY_FD,
	/* Negative without the module. */
	SESSION_JOB_FD,
	SESSION_NR_ARGUMENTS,
};

struct session_request {
	const char *monitor_path;
	pid_t pid;
	const char *command;
	/* Of session_open_job(), or negative. It stays the caller's. */
	int job_fd;
};

/*
 * At perf_event_paranoid=3 only the module lets the monitor count, and only the threads of a
 * job. The first returns a descriptor or -1, and the second makes the caller such a job.
 */
int session_open_job(void);
void session_begin_job(int job_fd);

/* Returns null if the monitor did not start. @address gets SESSION_VARIABLE's value anyway. */
struct mailbox *session_start(const struct session_request *request,
			      char address[SESSION_ADDRESS_SIZE]);

/* Returns null if that monitor has ended, or is on another machine or in another namespace. */
struct mailbox *session_join(const char *address);

#endif /* PERFVAR_COMPAT_URJA_SESSION_H */
