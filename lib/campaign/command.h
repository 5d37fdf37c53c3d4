/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The workload's process, of which each cell runs one. */
#ifndef PERFVAR_CAMPAIGN_COMMAND_H
#define PERFVAR_CAMPAIGN_COMMAND_H

#include "campaign/cell.h"

/*
 * Runs the command of @cell, with its data and its log in @folder, and stores its wait status in
 * @status. Returns zero if it ended by itself, or -errno if no process could be created. Otherwise
 * the command was ended early, and the result is the reason: SIGALRM for the time-out, or the
 * signal that told the caller to stop.
 */
int command_run(const struct campaign *campaign, const struct cell *cell, const char *folder,
		int *status);

#endif /* PERFVAR_CAMPAIGN_COMMAND_H */
