/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a command under URJA's monitor, which is what the program urja does. */
#ifndef PERFVAR_COMPAT_URJA_LAUNCH_H
#define PERFVAR_COMPAT_URJA_LAUNCH_H

#include "base/error.h"

struct urja_outcome {
	/* A failure is the command's own failure to execute, and not urja's. */
	bool exec_failed;
	int wait_status;
};

/*
 * Starts the monitor, and runs @argv in the mode that URJA_LOGGER names. If the program can preload
 * liburja.so, this process becomes it, and the function returns only if that fails. Otherwise the
 * program runs as a child, and the function returns zero once it has ended.
 */
int urja_launch(char **argv, struct urja_outcome *outcome, struct error *error);

#endif /* PERFVAR_COMPAT_URJA_LAUNCH_H */
