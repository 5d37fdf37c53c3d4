/* SPDX-License-Identifier: MIT */
/* Starts or finds the one monitor that a program and its descendants share. */
#ifndef PERFVAR_COMPAT_URJA_SESSION_H
#define PERFVAR_COMPAT_URJA_SESSION_H

#include <limits.h>
#include <sys/types.h>

#include "compat/urja/mailbox.h"

/*
 * This variable tells descendants where the mailbox is, or that the monitor could not be started.
 */
#define SESSION_VARIABLE "URJA_MONITOR"
#define SESSION_FAILED "none"
#define SESSION_ADDRESS_SIZE 64

/* The program "urja" is the monitor when it is started under this name. */
#define SESSION_MONITOR_NAME "urja-monitor"

/* These are the positions of the monitor's arguments. */
enum session_argument {
	SESSION_PID = 1,
	SESSION_COMMAND,
	SESSION_MAILBOX_FD,
	/* The monitor closes this descriptor when it is ready. */
	SESSION_READY_FD,
	/* This descriptor is negative without the module. */
	SESSION_JOB_FD,
	SESSION_NR_ARGUMENTS,
};

struct session_request {
	const char *monitor_path;
	pid_t pid;
	const char *command;
	/* The result of session_open_job(), which stays the caller's. */
	int job_fd;
};

/*
 * At perf_event_paranoid=3 only the module lets the monitor count, and it counts only the threads
 * of a job. The first function returns a descriptor of the module or -1, and the second makes the
 * calling process such a job.
 */
int session_open_job(void);
void session_begin_job(int job_fd);

/*
 * Starts a monitor, and returns its mailbox, or null if it did not start. In both cases @address
 * gets the value for SESSION_VARIABLE.
 */
struct mailbox *session_start(const struct session_request *request,
			      char address[SESSION_ADDRESS_SIZE]);

/*
 * Returns the mailbox at @address, or null if its monitor has ended, or is on another machine or in
 * another namespace.
 */
struct mailbox *session_join(const char *address);

#endif /* PERFVAR_COMPAT_URJA_SESSION_H */
